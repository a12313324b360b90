package io.npukit.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.GeneralName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeClientTest extends Fixture {
  @Test
  void sendsCertificateAndTokenThoughTheServerListsAnotherIssuer() throws Exception {
    flag = Optional.of(kubeConfig("config", Identity.client("me").asUser() + ", token: mine"));
    connect();
    assertThat(request().certificate()).isEqualTo("CN=me");
    assertThat(server.last().authorization()).isEqualTo("Bearer mine");
  }

  @Test
  void replacingSendsTheWholeObjectWithPut() throws Exception {
    server.handler = (request, exchange) -> FakeServer.reply(exchange, 200, "{\"stored\":1}");
    JsonObject body = JsonParser.parseString("{\"data\":{\"a\":null}}").getAsJsonObject();
    connectAsPod();

    assertThat(client.replace("/api/a", body).keySet()).containsExactly("stored");
    assertThat(server.last())
        .returns("PUT", FakeServer.Seen::method)
        .returns("application/json", FakeServer.Seen::contentType)
        .returns(body, FakeServer.Seen::json);
  }

  @Test
  void aRequestThatWouldBeAnonymousIsNotSent() throws Exception {
    server.asksForCertificate = false;
    flag = Optional.of(kubeConfig("config", Identity.client("me").asUser()));
    connect();
    assertThat(failureOfGet()).hasMessageContaining("anonymous");
    assertThat(server.seen).isEmpty();
  }

  @Test
  void theServerNameServesForSniAndTheNameCheck() throws Exception {
    server.close();
    server = new FakeServer(Identity.server(GeneralName.dNSName, "kubernetes"));
    flag = Optional.of(kubeConfig("config", "token: good"));
    connect();
    assertThat(failureOfGet()).hasMessageContaining("not verified");
    kubeConfig("config", "token: good", server.identity, "tls-server-name: other");
    assertThat(failureOfGet()).hasMessageContaining("not verified");
    assertThat(server.seen).isEmpty();

    kubeConfig("config", "token: good", server.identity, "tls-server-name: kubernetes");
    assertThat(request().serverName()).isEqualTo("kubernetes");
  }

  @Test
  void theJvmsProxySettingsAreNeverAsked() throws Exception {
    List<URI> asked = new CopyOnWriteArrayList<>();
    ProxySelector original = ProxySelector.getDefault();
    ProxySelector.setDefault(
        new ProxySelector() {
          @Override
          public List<Proxy> select(URI uri) {
            asked.add(uri);
            return List.of(Proxy.NO_PROXY);
          }

          @Override
          public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
        });
    try {
      connectAsPod();
      request();
    } finally {
      ProxySelector.setDefault(original);
    }
    assertThat(asked).isEmpty();
  }

  @Test
  void aRedirectIsNotFollowed() throws Exception {
    server.handler =
        (request, exchange) -> {
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          FakeServer.reply(exchange, 302, "");
        };
    connectAsPod();
    assertThat(failureOfGet().status()).hasValue(302);
    assertThat(server.seen).hasSize(1);
  }

  @Test
  void aPatchKeepsNullsAndTheAnswerKeepsUnknownFields() throws Exception {
    server.handler = (request, exchange) -> FakeServer.reply(exchange, 200, request.body());
    connectAsPod();
    JsonObject patch = JsonParser.parseString("{\"gone\":null,\"new\":\"昇腾\"}").getAsJsonObject();
    assertThat(client.mergePatch("/api", patch)).isEqualTo(patch);
    assertThat(server.last().method()).isEqualTo("PATCH");
    assertThat(server.last().contentType()).isEqualTo("application/merge-patch+json");
  }

  @Test
  void textInAPathOrQueryStaysText() throws Exception {
    connectAsPod();
    client.get(KubeClient.path("api", "a b?c#%2e") + KubeClient.query(Map.of("k", "x=1&y")));
    assertThat(server.last().uri()).hasToString("/api/a%20b%3Fc%23%252e?k=x%3D1%26y");
    assertThatIllegalArgumentException().isThrownBy(() -> client.get("api"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "node/status"})
  void aSegmentThatWouldChangeThePathIsRefused(String segment) {
    assertThatIllegalArgumentException().isThrownBy(() -> KubeClient.path("api", segment));
  }

  @ParameterizedTest
  @CsvSource({"403, false", "404, false", "409, false", "429, true", "500, true", "503, true"})
  void aRefusalHasTheServersStatusMessageAndWait(int status, boolean retryable) throws Exception {
    server.handler =
        (request, exchange) -> {
          exchange.getResponseHeaders().add("Retry-After", "7");
          FakeServer.reply(exchange, status, "{\"message\":\"not\\nnow\"}");
        };
    connectAsPod();
    KubeException failure = failureOfGet();
    assertThat(failure).hasMessageContainingAll("GET /api", "not now");
    assertThat(failure.status()).hasValue(status);
    assertThat(failure.isRetryable()).isEqualTo(retryable);
    assertThat(Backoff.standard().next(failure).toMillis()).isBetween(7500L, 8000L);
    assertThat(server.seen).hasSize(1);
  }

  @Test
  void aHeaderThatTheHttpLibraryChokesOnIsAPassingFailure() throws Exception {
    server.handler =
        (request, exchange) -> {
          exchange.getResponseHeaders().add("Retry-After", "9999999999");
          FakeServer.reply(exchange, 503, "{}");
        };
    connectAsPod();
    assertThat(failureOfGet().isRetryable()).isTrue();
  }

  @Test
  void answersPastTheLimitsAreRefused() throws Exception {
    connectAsPod();
    answerWith("{\"a\":".repeat(Json.MAX_DEPTH) + "1" + "}".repeat(Json.MAX_DEPTH));
    assertThat(client.get("/api").keySet()).containsExactly("a");
    answerWith("{\"a\":".repeat(Json.MAX_DEPTH + 1) + "1" + "}".repeat(Json.MAX_DEPTH + 1));
    assertThat(failureOfGet()).hasMessageContaining("200 levels");
    answerWith("{}" + " ".repeat(Exchange.MAX_BYTES));
    assertThat(failureOfGet()).hasMessageContaining("over 4 MiB");
    answerWith("{\"a\":[" + "{},".repeat(Json.MAX_VALUES) + "1]}");
    assertThat(failureOfGet()).hasMessageContaining("over 300000 values");
    answerWith("{\"a\":\"\\\\\\\"" + ",".repeat(Json.MAX_VALUES + 1) + "\"}");
    assertThat(client.get("/api").keySet()).as("commas in a string").containsExactly("a");
    answerWith("<html>");
    assertThat(failureOfGet()).hasMessageContaining("not one JSON object");
  }

  @Test
  void aSilentServerMeetsTheDeadline() throws Exception {
    server.handler = (request, exchange) -> server.hang();
    deadline = Duration.ofMillis(500);
    connectAsPod();
    KubeException failure = failureOfGet();
    assertThat(failure).hasMessageContaining("no answer in time");
    assertThat(failure.isRetryable()).isTrue();
  }

  @Test
  void closingEndsARunningRequestAndRefusesNewOnes() throws Exception {
    server.handler = (request, exchange) -> server.hang();
    deadline = LONG;
    connectAsPod();
    CompletableFuture<KubeException> running = CompletableFuture.supplyAsync(this::failureOfGet);
    patiently().until(() -> !server.seen.isEmpty());
    client.close();
    assertThat(running.get(1, TimeUnit.MINUTES)).isNotNull();
    assertThat(failureOfGet().isRetryable()).isFalse();
  }

  @Test
  void pausesGrowWithJitterUpToTheBoundAndStartOver() {
    Backoff backoff = Backoff.standard();
    for (long ceiling : List.of(1000L, 2000L, 4000L, 8000L, 16_000L, 32_000L, 60_000L, 60_000L)) {
      assertThat(backoff.next().toMillis()).isBetween(ceiling / 2, ceiling);
    }
    assertThat(Stream.generate(backoff::next).limit(100).distinct()).hasSizeGreaterThan(50);
    backoff.reset();
    assertThat(backoff.next()).isLessThanOrEqualTo(Duration.ofSeconds(1));
  }

  private void answerWith(String body) {
    server.handler = (request, exchange) -> FakeServer.reply(exchange, 200, body);
  }
}
