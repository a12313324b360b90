package io.npukit.command.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.function.Supplier;

/** Answers a GET or HEAD of one path. */
@FunctionalInterface
public interface Route {
  void answer(HttpExchange exchange) throws IOException;

  /** Answers with 200 or 503, and the reason as plain text. */
  static Route probe(Supplier<ProbeAnswer> probe) {
    return exchange -> {
      ProbeAnswer answer = probe.get();
      sendText(exchange, answer.ok() ? 200 : 503, answer.text());
    };
  }

  static void sendText(HttpExchange exchange, int status, String text) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
    byte[] body = (text + "\n").getBytes(UTF_8);
    if (sendHeaders(exchange, status, body.length)) {
      exchange.getResponseBody().write(body);
    }
  }

  /** Returns whether the body is to follow. */
  static boolean sendHeaders(HttpExchange exchange, int status, long length) throws IOException {
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, head ? -1 : length);
    return !head;
  }
}
