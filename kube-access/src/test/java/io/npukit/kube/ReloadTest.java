package io.npukit.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReloadTest extends Fixture {
  @Test
  void aRotatedTokenIsUsedAfterTheNextCheck() throws Exception {
    connectAsPod();
    client.checkCredentials();
    mountToken("new-token");
    assertThat(request().authorization()).isEqualTo("Bearer pod-token");
    client.checkCredentials();
    assertThat(request().authorization()).isEqualTo("Bearer new-token");
  }

  @Test
  void aKubeConfigsTokenFileIsFollowed() throws Exception {
    write(host.resolve("token"), "first\n");
    flag = Optional.of(kubeConfig("config", "tokenFile: token"));
    connect();
    client.checkCredentials();
    write(host.resolve("token"), "second\n");
    client.checkCredentials();
    assertThat(request().authorization()).isEqualTo("Bearer second");
  }

  @Test
  void aRefusedTokenIsReadAgainAtOnce() throws Exception {
    server.handler =
        (request, exchange) ->
            FakeServer.reply(exchange, request.authorization().endsWith("new") ? 201 : 401, "{}");
    connectAsPod();
    assertThat(failureOfGet().status()).hasValue(401);
    assertThat(server.seen).hasSize(1);

    mountToken("new");
    client.create("/api", new JsonObject());
    assertThat(server.seen).hasSize(3);
  }

  @Test
  void aFailedHandshakeReadsTheFileAgain() throws Exception {
    flag = Optional.of(kubeConfig("config", "token: good", Identity.loopbackServer(), ""));
    connect();
    assertThat(failureOfGet()).hasMessageContaining("SSLHandshakeException");
    assertThat(server.seen).isEmpty();

    kubeConfig("config", "token: good");
    assertThat(request().authorization()).isEqualTo("Bearer good");
  }

  @Test
  void aNewImportReplacesTheCertificateOfPooledConnections() throws Exception {
    importUser(Identity.client("old").asUser());
    connect();
    client.checkCredentials();
    assertThat(request().certificate()).isEqualTo("CN=old");
    importUser(Identity.client("new").asUser());
    client.checkCredentials();
    assertThat(request().certificate()).isEqualTo("CN=new");
  }

  @Test
  void anIdleClientNoticesAnImportThatOutranksItsSource() throws Exception {
    credentialCheck = Duration.ofMillis(20);
    connectAsPod();
    importUser(Identity.client("imported").asUser());
    patiently().until(() -> !log.linesWith("Using new credentials").isEmpty());
    assertThat(request().certificate()).isEqualTo("CN=imported");
    assertThat(server.last().authorization()).isEmpty();
  }

  @Test
  void badMaterialKeepsTheLastGoodAndIsSaidOnce() throws Exception {
    connectAsPod();
    mountToken("two words");
    client.checkCredentials();
    client.checkCredentials();
    assertThat(request().authorization()).isEqualTo("Bearer pod-token");
    assertThat(log.linesWith("Keeping the last good")).hasSize(1);
    assertThat(log.linesWith("two words")).isEmpty();
  }

  @Test
  void anExpiredTokenDoesNotReplaceAGoodOne() throws Exception {
    connectAsPod();
    mountToken(Identity.jwt("pod", now.minus(Duration.ofDays(1)), LONG));
    client.checkCredentials();
    assertThat(request().authorization()).isEqualTo("Bearer pod-token");
  }

  @Test
  void aRemovedImportDoesNotFallBack() throws Exception {
    importUser("token: imported");
    connectAsPod();
    for (Path copy : store().paths()) {
      Files.delete(copy);
    }
    client.checkCredentials();
    assertThat(request().authorization()).isEqualTo("Bearer imported");
    assertThat(log.linesWith("source is gone")).hasSize(1);
  }

  @Test
  void aCertificateIsWarnedOfDailyInTheLastTwelfthOfItsLife() throws Exception {
    flag = Optional.of(kubeConfig("config", Identity.client("a", Duration.ofDays(120)).asUser()));
    connect();
    assertThat(warningsAfter(Duration.ofDays(109))).isEmpty();
    assertThat(warningsAfter(Duration.ofDays(2))).hasSize(1);
    assertThat(warningsAfter(Duration.ofHours(23))).hasSize(1);
    assertThat(warningsAfter(Duration.ofHours(1))).hasSize(2);
  }

  @Test
  void anHourlyTokenIsWarnedOfOnlyWhenItsRotationStops() throws Exception {
    mountToken(Identity.jwt("pod", now, LONG));
    connect();
    assertThat(warningsAfter(Duration.ofMinutes(51))).isEmpty();
    mountToken(Identity.jwt("pod", now, LONG));
    assertThat(warningsAfter(Duration.ofMinutes(51))).isEmpty();
    assertThat(warningsAfter(Duration.ofMinutes(5))).hasSize(1);
  }

  @Test
  void anExpiredTokenIsReportedAsSuchWithoutItsContent() throws Exception {
    String token = Identity.jwt("pod", now, LONG);
    server.handler =
        (request, exchange) ->
            FakeServer.reply(exchange, 401, "{\"message\":\"" + request.authorization() + "\"}");
    mountToken(token);
    connect();
    assertThat(failureOfGet()).hasMessageNotContaining("expired");
    now = now.plus(LONG);
    assertThat(failureOfGet())
        .hasMessageContaining("The token in the pod's ServiceAccount expired at")
        .hasMessageNotContaining(token)
        .hasNoCause();
  }

  private List<String> warningsAfter(Duration time) {
    now = now.plus(time);
    client.checkCredentials();
    return log.linesWith("expires at");
  }
}
