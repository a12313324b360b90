package io.npukit.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the chart's accounts may not do. The other tests show that their rights are enough. */
class AccountRightsIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.apiServerAlone();

  private static final String OWN = "own";
  private static final String OTHER = "other";

  private static KubeClient agent;

  @BeforeAll
  static void connectAsTheAgentOfOneNode() {
    for (String node : List.of(OWN, OTHER)) {
      rig.api().apply("{apiVersion: v1, kind: Node, metadata: {name: %s}}".formatted(node));
      rig.api()
          .apply(
              "{apiVersion: %s, kind: NPUNode, metadata: {name: %s}, spec: {pool: a}}"
                  .formatted(Kind.API_VERSION, node));
      rig.api().patch(Kind.NODE.statusPath(node), Api.yaml("status: {step: Draining}"));
    }
    JsonObject pod =
        rig.api()
            .apply(
                """
                apiVersion: v1
                kind: Pod
                metadata: {name: agent, namespace: npukit}
                spec:
                  nodeName: own
                  serviceAccountName: npukit-agent
                  containers: [{name: agent, image: localhost/agent:1}]
                """)
            .get(0);
    agent = connect(rig.accounts().kubeconfigOf(pod));
    rig.await(
        "the admission policy to be in force",
        () ->
            Api.unless(
                    403,
                    () -> agent.mergePatch(Kind.NODE.statusPath(OTHER) + "?dryRun=All", report()))
                .isEmpty());
  }

  @AfterAll
  static void disconnect() {
    agent.close();
  }

  @Test
  void anAgentReportsOnItsOwnHost() throws KubeException {
    JsonObject stored = agent.mergePatch(Kind.NODE.statusPath(OWN), report());

    assertThat(KubeJson.text(stored, "status", "host", "bootId")).isEqualTo("boot-1");
  }

  @Test
  void anAgentCannotReportOnAnotherHost() {
    assertForbidden(() -> agent.mergePatch(Kind.NODE.statusPath(OTHER), report()), "its own node");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{step: Ready}", "{step: null}", "{observedGeneration: 9}", "null"})
  void anAgentCannotChangeTheOperatorsPartOfTheStatus(String status) {
    JsonObject patch = JsonParser.parseString("{status: " + status + "}").getAsJsonObject();

    assertForbidden(() -> agent.mergePatch(Kind.NODE.statusPath(OWN), patch), "only status.host");
  }

  @Test
  void anAgentCanWriteNeitherItsSpecNorAnApproval() throws KubeException {
    JsonObject patch =
        Api.yaml("{metadata: {annotations: {npukit.io/approve-reboot: r1}}, spec: {pool: b}}");

    assertForbidden(() -> agent.mergePatch(Kind.NODE.path(OWN), patch), "cannot patch");
    agent.mergePatch(Kind.NODE.statusPath(OWN), patch);

    assertThat(rig.node(OWN).spec().pool()).isEqualTo("a");
    assertThat(rig.node(OWN).metadata().annotations()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "list, '', secrets, npukit-webhook",
    "patch, '', services, npukit-exporter",
    "update, coordination.k8s.io, leases, npukit-operator",
    "get, apps, deployments, npukit-operator",
    "delete, resource.k8s.io, deviceclasses, vnpu.huawei.com",
    "delete, node.k8s.io, runtimeclasses, ascend",
    "patch, monitoring.coreos.com, servicemonitors, npukit-exporter",
    "patch, admissionregistration.k8s.io, mutatingwebhookconfigurations, npukit-webhook"
  })
  void theOperatorReachesOnlyItsOwnObject(String verb, String group, String kind, String name) {
    assertThat(operatorMay(verb, group, kind, OperatorRig.NAMESPACE, name)).isTrue();
    assertThat(operatorMay(verb, group, kind, OperatorRig.NAMESPACE, "another")).isFalse();
    assertThat(operatorMay(verb, group, kind, OperatorRig.NAMESPACE, "")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"create, '', pods", "delete, '', pods", "delete, apps, daemonsets"})
  void theOperatorHasWorkloadsOnlyInItsOwnNamespace(String verb, String group, String kind) {
    assertThat(operatorMay(verb, group, kind, OperatorRig.NAMESPACE, "")).isTrue();
    assertThat(operatorMay(verb, group, kind, "kube-system", "")).isFalse();
  }

  private static boolean operatorMay(
      String verb, String group, String kind, String namespace, String name) {
    JsonObject attributes =
        Json.object(
            "verb", verb, "group", group, "resource", kind, "namespace", namespace, "name", name);
    JsonObject spec =
        Json.object("user", OperatorRig.OPERATOR_USER, "resourceAttributes", attributes);
    JsonObject review =
        rig.api()
            .create(
                "/apis/authorization.k8s.io/v1/subjectaccessreviews", Json.object("spec", spec));
    return KubeJson.text(review, "status", "allowed").equals("true");
  }

  private static JsonObject report() {
    return Api.yaml("status: {host: {bootId: boot-1}}");
  }

  private static void assertForbidden(ThrowingCallable request, String why) {
    assertThatThrownBy(request)
        .hasMessageContaining(why)
        .isInstanceOfSatisfying(KubeException.class, e -> assertThat(e.status()).hasValue(403));
  }

  private static KubeClient connect(Path kubeconfig) {
    return Api.unchecked(
        () ->
            KubeClient.connect(
                Credentials.ofAdmin(Optional.of(kubeconfig), Map.of()).orElseThrow()));
  }
}
