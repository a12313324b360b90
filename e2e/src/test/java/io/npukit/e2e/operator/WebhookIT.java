package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.Deployed.SECRET;
import static io.npukit.e2e.operator.Deployed.WEBHOOK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.crypto.kubeconfig.TlsIdentity;
import io.npukit.e2e.metrics.FreePort;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component.State;
import io.npukit.operator.api.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.interfaces.ECPrivateKey;
import java.util.Base64;
import java.util.Map;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real API server calls the operator's webhook, by an address on loopback. */
class WebhookIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.apiServerAlone();

  private static final String ON =
      "{runtime: {integration: RuntimeClass}, webhook: {enabled: true}, extraResources: [example.com/npu]}";
  private static final String NPU_POD =
      "containers: [{name: a, image: a, resources: {limits: {huawei.com/Ascend910: 1}}}]";

  private static int port;

  private final Deployed deployed = new Deployed(rig);

  @BeforeAll
  static void startTheOperator() throws IOException {
    port = FreePort.find();
    start();
    rig.api()
        .apply(
            "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, handler: kata}");
  }

  @BeforeEach
  void switchItOn() {
    rig.applyCluster(ON);
    deployed.awaitComponent("webhook", State.READY);
    awaitClass("ascend");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          containers     | {limits: {huawei.com/Ascend310P: 1}}          | ascend
          initContainers | {limits: {huawei.com/Ascend910: 2}}           | ascend
          containers     | {limits: {huawei.com/Ascend910B3-memory: 64}} | ascend
          containers     | {limits: {example.com/npu: 1}}                | ascend
          containers     | {limits: {huawei.com/Ascend910: 0}}           | ''
          containers     | {limits: {example.com/gpu: 1}}                | ''
          containers     | {requests: {cpu: 1}}                          | ''
          """)
  void aNewPodGetsTheClassIfItAsksForAnNpu(String list, String resources, String expected) {
    String plain = list.equals("containers") ? "" : "containers: [{name: b, image: b}]\n";

    assertThat(classOf(plain + list + ": [{name: a, image: a, resources: " + resources + "}]"))
        .isEqualTo(expected);
  }

  @Test
  void aClassThatIsSetStays() {
    assertThat(classOf("runtimeClassName: kata\n" + NPU_POD)).isEqualTo("kata");
  }

  @Test
  void switchedOffItLeavesNothingBehind() {
    rig.applyCluster("runtime: {integration: RuntimeClass}");

    deployed.awaitGone(WEBHOOK, SECRET);
    awaitClass("");
  }

  @Test
  void aDeletedSecretIsIssuedAnewAndTrusted() {
    String lost = authorities();

    rig.api().delete(SECRET);
    rig.await("a new CA in the registration", () -> !authorities().equals(lost));

    assertThat(KubeJson.text(rig.api().get(SECRET), "data", "ca.crt")).isEqualTo(authorities());
    assertThat(KubeJson.child(rig.api().get(SECRET), "metadata").toString())
        .doesNotContain("applied");
    awaitClass("ascend");
  }

  @Test
  void podsAreAdmittedWhileTheOperatorIsDownAndARestartKeepsTheCertificate() {
    JsonObject secret = rig.api().get(SECRET);

    rig.operator().kill();
    assertThat(classOf(NPU_POD)).isEmpty();
    start();
    awaitClass("ascend");

    assertThat(rig.api().get(SECRET)).isEqualTo(secret);
    assertThat(rig.operator().log())
        .doesNotContain("PRIVATE KEY", KubeJson.text(secret, "data", "tls.key"));
  }

  @Test
  void aCertificateInAFolderIsServedInTheFormThatOlmGivesIt(@TempDir Path folder) throws Exception {
    // The registration and the certificate of the last run stand in for OLM's.
    Map<String, String> data = KubeJson.texts(rig.api().get(SECRET), "data");
    String chain = new String(Base64.getDecoder().decode(data.get("tls.crt")), UTF_8);
    String pkcs8 = new String(Base64.getDecoder().decode(data.get("tls.key")), UTF_8);
    ECPrivateKey key = (ECPrivateKey) TlsIdentity.read("chain", chain, "key", pkcs8).key();
    byte[] sec1 =
        new org.bouncycastle.asn1.sec.ECPrivateKey(256, key.getS(), SECObjectIdentifiers.secp256r1)
            .getEncoded();
    Files.writeString(folder.resolve("tls.crt"), chain);
    Files.writeString(folder.resolve("tls.key"), TlsIdentity.pem("EC PRIVATE KEY", sec1));
    rig.operator().kill();
    rig.api().delete(SECRET);

    try {
      rig.operator().start("-webhookAddress=127.0.0.1:" + port, "-webhookCertDir=" + folder);
      awaitClass("ascend");
      assertThat(rig.api().find(SECRET)).isEmpty();
    } finally {
      start();
    }
  }

  private static void start() {
    rig.operator()
        .start("-webhookAddress=127.0.0.1:" + port, "-webhookUrl=https://127.0.0.1:" + port);
  }

  private static String authorities() {
    return KubeJson.text(
        KubeJson.items(rig.api().get(WEBHOOK), "webhooks").get(0), "clientConfig", "caBundle");
  }

  /** The API server learns of a registration, and the webhook of its settings, a moment later. */
  private static void awaitClass(String name) {
    rig.await("NPU pods to get the class '" + name + "'", () -> classOf(NPU_POD).equals(name));
  }

  private static String classOf(String spec) {
    JsonObject pod =
        Json.object("metadata", Json.object("generateName", "job-"), "spec", Api.yaml(spec));
    // For a moment, the API server's own cache may lack the class that the webhook has set.
    JsonObject admitted =
        rig.awaitValue(
            "the pod to be admitted",
            () ->
                Api.unless(
                    403,
                    () -> rig.api().create("/api/v1/namespaces/default/pods?dryRun=All", pod)));
    return KubeJson.text(admitted, "spec", "runtimeClassName");
  }
}
