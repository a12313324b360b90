package io.npukit.operator.webhook;

import static io.npukit.operator.workloads.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookManifestsTest {
  @Test
  void inAClusterTheApiServerCallsTheServiceByTheNameInTheCertificate() {
    WebhookManifests manifests = manifests("hook", Optional.empty());

    assertThat(manifests.host()).isEqualTo("hook.npu.svc");
    assertThat(client(manifests))
        .isEqualTo(
            json(
                "{caBundle: 'Y2E=', service: {namespace: npu, name: hook, path: '/mutate', port: 443}}"));
  }

  @Test
  void aUrlTakesTheServicesPlaceAndGetsThePath() {
    WebhookManifests manifests = manifests("hook", Optional.of(URI.create("https://[::1]:9443")));

    assertThat(manifests.host()).isEqualTo("::1");
    assertThat(client(manifests))
        .isEqualTo(json("{caBundle: 'Y2E=', url: 'https://[::1]:9443/mutate'}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://127.0.0.1:1", "https://me:secret@127.0.0.1", "https:///mutate"})
  void aUrlThatTheApiServerWouldRefuseIsRefusedAtTheStart(String url) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> manifests("", Optional.of(URI.create(url))))
        .withMessage("-webhookUrl must have the form https://HOST:PORT.");
  }

  @Test
  void soIsAWebhookThatNothingCouldCall() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> manifests("", Optional.empty()))
        .withMessageContaining("-webhookService");
  }

  private static WebhookManifests manifests(String service, Optional<URI> url) {
    InetSocketAddress address = InetSocketAddress.createUnresolved("127.0.0.1", 9443);
    return new WebhookManifests(
        "npu", new Webhook.Settings(address, service, url, Optional.empty()), List.of());
  }

  private static JsonObject client(WebhookManifests manifests) {
    return KubeJson.child(
        KubeJson.items(manifests.configuration("ca"), "webhooks").get(0), "clientConfig");
  }
}
