package io.npukit.command.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Serves a few paths over plain HTTP. */
public final class WebServer implements AutoCloseable {
  /** A client that sends its request slowly holds one of these; past them it is hung up on. */
  public static final int USUAL_THREADS = 16;

  private static final int MOST_CONNECTIONS = 1024;

  private final HttpServer server;
  private final ThreadPoolExecutor workers;

  private WebServer(HttpServer server, int threads) {
    this.server = server;
    this.workers =
        new ThreadPoolExecutor(
            0,
            threads,
            60,
            SECONDS,
            new SynchronousQueue<>(),
            body -> {
              Thread thread = new Thread(body, "npukit-http");
              thread.setDaemon(true);
              return thread;
            });
  }

  /** Limits the open connections of each server. The JDK reads this before the first one starts. */
  public static void limitConnections(int most) {
    System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", Integer.toString(most));
  }

  /**
   * Starts listening.
   *
   * @param address may be unresolved
   * @param flag the flag that gave the address, for the error
   * @param routes by path
   */
  public static WebServer start(
      InetSocketAddress address, String flag, int threads, Map<String, Route> routes)
      throws IOException {
    tuneTheJdksServer();
    String host = address.getHostString();
    WebServer started;
    try {
      started =
          new WebServer(
              HttpServer.create(new InetSocketAddress(host, address.getPort()), MOST_CONNECTIONS),
              threads);
    } catch (IOException e) {
      throw new IOException(
          "Cannot listen on %s:%d (%s). Give %s a free port on an address of this machine."
              .formatted(host, address.getPort(), e.getMessage(), flag),
          e);
    }
    started.server.createContext("/", exchange -> answer(exchange, routes));
    started.server.setExecutor(started.workers);
    started.server.start();
    return started;
  }

  /** Sets the limits of every server of the JDK's in this process. Call it before the first. */
  public static void tuneTheJdksServer() {
    Properties properties = System.getProperties();
    // Headers and body are sent apart, and the second would wait 40 ms for an acknowledgement.
    properties.putIfAbsent("sun.net.httpserver.nodelay", "true");
    properties.putIfAbsent("sun.net.httpserver.maxReqTime", "30");
    properties.putIfAbsent("sun.net.httpserver.maxRspTime", "30");
    // How often those two are checked, by a thread that would otherwise wake each second.
    properties.putIfAbsent("sun.net.httpserver.timerMillis", "10000");
    properties.putIfAbsent("sun.net.httpserver.maxReqHeaderSize", "65536");
    // A silent connection holds no thread, but would hold a descriptor.
    limitConnections(MOST_CONNECTIONS);
  }

  public int port() {
    return server.getAddress().getPort();
  }

  private static void answer(HttpExchange exchange, Map<String, Route> routes) throws IOException {
    try (exchange) {
      Route route = routes.get(exchange.getRequestURI().getPath());
      String method = exchange.getRequestMethod();
      if (route == null) {
        Route.sendText(
            exchange, 404, "This version serves " + new TreeSet<>(routes.keySet()) + ".");
      } else if (!method.equals("GET") && !method.equals("HEAD")) {
        exchange.getResponseHeaders().set("Allow", "GET, HEAD");
        Route.sendText(exchange, 405, "Use GET.");
      } else {
        route.answer(exchange);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
  }
}
