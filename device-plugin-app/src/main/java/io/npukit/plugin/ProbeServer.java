package io.npukit.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/** Answers HTTP probes with 200 or 503, and the reason as plain text. */
final class ProbeServer implements AutoCloseable {
  /** A client that sends its request slowly holds one of these; past them it is hung up on. */
  private static final int MAX_REQUESTS = 16;

  private final HttpServer server;
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          0,
          MAX_REQUESTS,
          60,
          SECONDS,
          new SynchronousQueue<>(),
          body -> {
            Thread thread = new Thread(body, "npukit-probe");
            thread.setDaemon(true);
            return thread;
          });

  private ProbeServer(HttpServer server) {
    this.server = server;
  }

  /**
   * Starts listening.
   *
   * @param address may be unresolved
   * @param flag the flag that gave the address, for the error
   * @param probes by path
   */
  static ProbeServer start(
      InetSocketAddress address, String flag, Map<String, Supplier<ProbeAnswer>> probes)
      throws IOException {
    String host = address.getHostString();
    ProbeServer started;
    try {
      started =
          new ProbeServer(HttpServer.create(new InetSocketAddress(host, address.getPort()), 0));
    } catch (IOException e) {
      throw new IOException(
          "Cannot listen on "
              + host
              + ":"
              + address.getPort()
              + " ("
              + e.getMessage()
              + "). Give "
              + flag
              + " a free port on an address of this machine.",
          e);
    }
    started.server.createContext("/", exchange -> answer(exchange, probes));
    started.server.setExecutor(started.workers);
    started.server.start();
    return started;
  }

  int port() {
    return server.getAddress().getPort();
  }

  private static void answer(HttpExchange exchange, Map<String, Supplier<ProbeAnswer>> probes)
      throws IOException {
    try (exchange) {
      Supplier<ProbeAnswer> probe = probes.get(exchange.getRequestURI().getPath());
      String method = exchange.getRequestMethod();
      if (probe == null) {
        send(exchange, 404, "This version serves " + new TreeSet<>(probes.keySet()) + ".");
      } else if (!method.equals("GET") && !method.equals("HEAD")) {
        exchange.getResponseHeaders().set("Allow", "GET, HEAD");
        send(exchange, 405, "Use GET.");
      } else {
        ProbeAnswer answer = probe.get();
        send(exchange, answer.ok() ? 200 : 503, answer.text());
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String text) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    byte[] body = (text + "\n").getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
  }
}
