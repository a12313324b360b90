package io.npukit.operator.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.npukit.command.http.WebServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** Answers AdmissionReviews over HTTPS, with bounds on size, threads and time. */
final class ReviewServer implements AutoCloseable {
  static final String PATH = "/mutate";

  /** The API server itself takes 3 MiB. */
  static final int MAX_BODY_BYTES = 4 << 20;

  static final int THREADS = 8;
  private static final int WAITING = 512;

  interface Judge {
    /** Returns the answer, and throws if the body is no AdmissionReview. */
    JsonObject answer(byte[] body) throws IOException;
  }

  private final HttpsServer server;
  private final Duration patience;
  private final ThreadFactory daemons =
      task -> {
        Thread thread = new Thread(task, "webhook");
        thread.setDaemon(true);
        return thread;
      };
  private final ScheduledThreadPoolExecutor deadlines = new ScheduledThreadPoolExecutor(1, daemons);
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          THREADS, THREADS, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(WAITING), daemons);

  /**
   * Starts listening.
   *
   * @param patience how long one request may hold a thread
   */
  ReviewServer(InetSocketAddress address, KeyManager keys, Duration patience, Judge judge)
      throws IOException {
    this.patience = patience;
    WebServer.tuneTheJdksServer();
    try {
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(new KeyManager[] {keys}, new TrustManager[0], null);
      server =
          HttpsServer.create(
              new InetSocketAddress(address.getHostString(), address.getPort()), WAITING);
      server.setHttpsConfigurator(new HttpsConfigurator(tls));
    } catch (IOException | GeneralSecurityException e) {
      throw new IOException(
          "Cannot listen on %s:%d (%s). Give -webhookAddress a free port on an address of this machine."
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
    workers.allowCoreThreadTimeOut(true);
    deadlines.setRemoveOnCancelPolicy(true);
    server.setExecutor(request -> workers.execute(() -> runInTime(request)));
    server.createContext("/", exchange -> serve(exchange, judge));
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  /** The interrupt closes the connection of a client that stalls, also in the handshake. */
  private void runInTime(Runnable request) {
    FutureTask<Boolean> task = new FutureTask<>(request, true);
    Future<?> deadline =
        deadlines.schedule(() -> task.cancel(true), patience.toMillis(), TimeUnit.MILLISECONDS);
    task.run();
    deadline.cancel(false);
  }

  private static void serve(HttpExchange exchange, Judge judge) throws IOException {
    try (exchange) {
      if (!PATH.equals(exchange.getRequestURI().getPath())) {
        refuse(exchange, 404, "The webhook is at " + PATH + ".");
      } else if (!exchange.getRequestMethod().equals("POST")) {
        exchange.getResponseHeaders().set("Allow", "POST");
        exchange.sendResponseHeaders(405, -1);
      } else {
        review(exchange, judge);
      }
    }
  }

  private static void review(HttpExchange exchange, Judge judge) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
    if (body.length > MAX_BODY_BYTES) {
      refuse(exchange, 413, "A request may have 4 MiB.");
      return;
    }
    JsonObject answer;
    try {
      answer = judge.answer(body);
    } catch (IOException e) {
      refuse(exchange, 400, "Send an AdmissionReview of admission.k8s.io/v1, in JSON.");
      return;
    }
    send(exchange, 200, "application/json", answer.toString());
  }

  private static void refuse(HttpExchange exchange, int status, String text) throws IOException {
    send(exchange, status, "text/plain; charset=utf-8", text + "\n");
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
    deadlines.shutdownNow();
  }
}
