package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import java.io.IOException;
import java.net.Proxy;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLHandshakeException;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Response;

/** The connections to one server under one identity. Thread-safe. */
final class Transport {
  private static final int IDLE_CONNECTIONS = 8;
  private static final int IDLE_SECONDS = 60;

  private final Login login;
  private final Tls tls;
  private final ApiClient api;
  private volatile boolean retired;

  Transport(Login login, Duration connectTimeout, Duration silence)
      throws GeneralSecurityException, IOException {
    this.login = login;
    this.tls = new Tls(login.endpoint());
    OkHttpClient http =
        new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .socketFactory(new DirectSockets())
            .connectionSpecs(List.of(ConnectionSpec.MODERN_TLS))
            .sslSocketFactory(tls.sockets(), tls.trust())
            // Over HTTP/2, one connection that died in silence would take every later call along.
            .protocols(List.of(Protocol.HTTP_1_1))
            .followRedirects(false)
            .followSslRedirects(false)
            .connectionPool(new ConnectionPool(IDLE_CONNECTIONS, IDLE_SECONDS, TimeUnit.SECONDS))
            .connectTimeout(connectTimeout)
            // Each call has a deadline as a whole. A watch's is too long to wait for headers.
            .readTimeout(silence)
            .writeTimeout(Duration.ZERO)
            .addNetworkInterceptor(this::refuseAnonymous)
            .addNetworkInterceptor(Transport::leaveSilenceToTheReader)
            .build();
    this.api = new ModelFreeClient(http.newBuilder().hostnameVerifier(nameCheck(http)).build());
  }

  boolean serves(Login other) {
    return login.canShareConnections(other);
  }

  Call newCall(Request request, Optional<Token> token, Duration deadline) throws KubeException {
    Map<String, String> headers = new HashMap<>();
    headers.put("Accept", "application/json");
    token.ifPresent(bearer -> headers.put("Authorization", "Bearer " + bearer.text()));
    request.body().ifPresent(body -> headers.put("Content-Type", request.contentType()));
    try {
      Call call =
          api.buildCall(
              login.endpoint().server().toString().replaceFirst("/+$", ""),
              request.path(),
              request.method(),
              List.of(),
              List.of(),
              request.body().map(body -> body.toString().getBytes(UTF_8)).orElse(null),
              headers,
              Map.of(),
              Map.of(),
              new String[0],
              null);
      call.timeout().timeout(deadline.toMillis(), TimeUnit.MILLISECONDS);
      return call;
    } catch (ApiException | IllegalArgumentException e) {
      throw KubeException.lasting(
          "Cannot make the request %s: %s".formatted(request, login.quote(e.toString())));
    }
  }

  /** Closes idle connections now, and the others as their calls {@linkplain #callEnded end}. */
  void retire() {
    retired = true;
    callEnded();
  }

  boolean isRetired() {
    return retired;
  }

  void callEnded() {
    if (retired) {
      api.getHttpClient().connectionPool().evictAll();
    }
  }

  private HostnameVerifier nameCheck(OkHttpClient http) {
    Endpoint endpoint = login.endpoint();
    return (host, session) ->
        endpoint.insecure()
            || http.hostnameVerifier().verify(endpoint.tlsServerName().orElse(host), session);
  }

  private Response refuseAnonymous(Interceptor.Chain chain) throws IOException {
    if (chain.request().header("Authorization") == null && !tls.hasPresentedCertificate()) {
      throw new SSLHandshakeException(
          "The server asked for no client certificate, so the request would be anonymous. Use a"
              + " token, or an address that leads straight to the API server");
    }
    return chain.proceed(chain.request());
  }

  /** OkHttp sets its read timeout on the socket too, where {@link Exchange} cannot lift it. */
  private static Response leaveSilenceToTheReader(Interceptor.Chain chain) throws IOException {
    Response response = chain.proceed(chain.request());
    if (response.isSuccessful() && chain.request().url().queryParameter("watch") != null) {
      requireNonNull(chain.connection()).socket().setSoTimeout(0);
    }
    return response;
  }

  /** Skips client-java's JSON class, whose initializer loads every model of every API group. */
  private static final class ModelFreeClient extends ApiClient {
    ModelFreeClient(OkHttpClient http) {
      super(http);
    }

    @Override
    protected void init() {
      authentications = new HashMap<>();
      setUserAgent("npukit");
    }
  }
}
