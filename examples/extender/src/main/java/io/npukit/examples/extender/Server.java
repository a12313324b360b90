package io.npukit.examples.extender;

import com.google.gson.stream.JsonWriter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One port. The verbs and the probes have one each, since only the probes leave loopback. */
final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  /** Each bind call keeps a thread while the API server works, and a filter call must find one. */
  private static final int VERB_THREADS = 64;

  private static final int PROBE_THREADS = 4;
  private static final int BACKLOG = 256;

  private interface Verb {
    Verbs.Answer answer(Call call) throws InterruptedException;
  }

  private final HttpServer http;
  private final ExecutorService threads;

  private Server(InetSocketAddress address, int threadCount, HttpHandler handler)
      throws IOException {
    try {
      http = HttpServer.create(address, BACKLOG);
    } catch (IOException e) {
      throw new IOException(
          "Cannot listen on %s: %s. Choose another port.".formatted(address, e.getMessage()), e);
    }
    threads = Executors.newFixedThreadPool(threadCount);
    http.setExecutor(threads);
    http.createContext(
        "/",
        exchange -> {
          try (exchange) {
            handler.handle(exchange);
          } catch (RuntimeException e) {
            LOG.error("Cannot answer a call. This is a bug.", e);
            throw e;
          }
        });
    http.start();
  }

  /** Serves the verbs on 127.0.0.1. Whoever can call them can bind pods, so there is no choice. */
  static Server ofVerbs(int port, Verbs verbs) throws IOException {
    Map<String, Verb> byPath =
        Map.of(
            "/filter", verbs::filter,
            "/prioritize", verbs::prioritize,
            "/preempt", verbs::preempt,
            "/bind", verbs::bind);
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    return new Server(
        new InetSocketAddress(loopback, port), VERB_THREADS, exchange -> call(exchange, byPath));
  }

  static Server ofProbes(InetSocketAddress address, Supplier<Optional<String>> trouble)
      throws IOException {
    return new Server(address, PROBE_THREADS, exchange -> probe(exchange, trouble));
  }

  int port() {
    return http.getAddress().getPort();
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdownNow();
  }

  private static void probe(HttpExchange exchange, Supplier<Optional<String>> trouble)
      throws IOException {
    switch (String.valueOf(exchange.getRequestURI().getPath())) {
      case "/healthz" -> say(exchange, 200, "ok");
      case "/readyz" -> {
        Optional<String> reason = trouble.get();
        say(exchange, reason.isEmpty() ? 200 : 503, reason.orElse("ok"));
      }
      default -> say(exchange, 404, "This port serves /healthz and /readyz.");
    }
  }

  private static void call(HttpExchange exchange, Map<String, Verb> byPath) throws IOException {
    Verb verb = byPath.get(String.valueOf(exchange.getRequestURI().getPath()));
    String type = String.valueOf(exchange.getRequestHeaders().getFirst("Content-Type"));
    if (verb == null) {
      say(exchange, 404, "This port serves /filter, /prioritize, /preempt and /bind.");
    } else if (!exchange.getRequestMethod().equals("POST")) {
      say(exchange, 405, "Use POST.");
    } else if (!type.startsWith("application/json")) {
      say(exchange, 415, "Send application/json.");
    } else {
      answer(exchange, verb);
    }
  }

  private static void answer(HttpExchange exchange, Verb verb) throws IOException {
    Verbs.Answer answer;
    try {
      answer = verb.answer(Call.read(exchange.getRequestBody()));
    } catch (Call.TooLargeException e) {
      // The scheduler reports only the status.
      LOG.warn("Refused a call. {}", e.getMessage());
      say(exchange, 413, String.valueOf(e.getMessage()));
      return;
    } catch (IOException e) {
      say(exchange, 400, "The body is not the JSON that kube-scheduler sends an extender.");
      return;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return;
    }
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(200, 0);
    Writer body = new OutputStreamWriter(exchange.getResponseBody(), StandardCharsets.UTF_8);
    try (JsonWriter out = new JsonWriter(new BufferedWriter(body))) {
      answer.writeTo(out);
    }
  }

  private static void say(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = (text + "\n").getBytes(StandardCharsets.UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
