package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** An HTTPS server on loopback that records requests and answers as the test says. */
final class FakeServer implements AutoCloseable {
  /** One request. What it lacks is the empty string. */
  record Seen(
      String method,
      URI uri,
      String contentType,
      String body,
      String authorization,
      String certificate,
      String serverName) {
    boolean isWatch() {
      return String.valueOf(uri.getQuery()).contains("watch=true");
    }

    JsonObject json() {
      return JsonParser.parseString(body).getAsJsonObject();
    }
  }

  interface Handler {
    void answer(Seen request, HttpExchange exchange) throws Exception;
  }

  final List<Seen> seen = new CopyOnWriteArrayList<>();
  final Identity identity;
  volatile Handler handler = (request, exchange) -> reply(exchange, 200, "{}");
  volatile boolean asksForCertificate = true;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final HttpsServer server;

  FakeServer(Identity identity) throws Exception {
    this.identity = identity;
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(context()) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
            parameters.setWantClientAuth(asksForCertificate);
            connection.setSSLParameters(parameters);
          }
        });
    server.setExecutor(threads);
    server.createContext("/", exchange -> serve((HttpsExchange) exchange));
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  Seen last() {
    return seen.get(seen.size() - 1);
  }

  /** Keeps the caller's connection open and silent. */
  void hang() throws InterruptedException {
    closed.await();
  }

  static void reply(HttpExchange exchange, int status, String body) throws IOException {
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
    exchange.getResponseBody().flush();
  }

  @Override
  public void close() {
    closed.countDown();
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpsExchange exchange) throws IOException {
    try (exchange) {
      var session = (ExtendedSSLSession) exchange.getSSLSession();
      Seen request =
          new Seen(
              exchange.getRequestMethod(),
              exchange.getRequestURI(),
              header(exchange, "Content-Type"),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8),
              header(exchange, "Authorization"),
              peer(session),
              session.getRequestedServerNames().stream()
                  .map(name -> ((SNIHostName) name).getAsciiName())
                  .findFirst()
                  .orElse(""));
      seen.add(request);
      handler.answer(request, exchange);
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private static String header(HttpExchange exchange, String name) {
    return String.join(",", exchange.getRequestHeaders().getOrDefault(name, List.of()));
  }

  private static String peer(ExtendedSSLSession session) {
    try {
      return session.getPeerPrincipal().getName();
    } catch (SSLPeerUnverifiedException e) {
      return "";
    }
  }

  /** Takes any client's certificate, but names only itself as an issuer. */
  private SSLContext context() throws Exception {
    X509Certificate[] chain = {identity.certificate()};
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("server", identity.keys().getPrivate(), new char[0], chain);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    TrustManager anyClient =
        new X509TrustManager() {
          @Override
          public void checkClientTrusted(X509Certificate[] presented, String type) {}

          @Override
          public void checkServerTrusted(X509Certificate[] presented, String type) {}

          @Override
          public X509Certificate[] getAcceptedIssuers() {
            return chain;
          }
        };
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), new TrustManager[] {anyClient}, null);
    return context;
  }
}
