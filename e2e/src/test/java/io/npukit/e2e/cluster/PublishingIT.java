package io.npukit.e2e.cluster;

import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.awaitProbe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ClusterException;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.plugin.PluginProcess;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged plugin on a sealed KubeConfig, against the real API server with RBAC enforced. */
class PublishingIT {
  private static final Duration RETRIES = Duration.ofMinutes(3);
  private static final String ROLES =
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: labels}
      rules:
      - {apiGroups: [""], resources: [nodes], verbs: [get]}
      - {apiGroups: [""], resources: [nodes/status], verbs: [patch]}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: events, namespace: kube-system}
      rules:
      - {apiGroups: [""], resources: [events], verbs: [create]}
      """;

  private static ControlPlane plane;
  private static String token;

  @RegisterExtension final Rig rig = new Rig();

  @BeforeAll
  static void startThePlane() {
    plane = ControlPlane.start();
    token = plane.serviceAccountToken("kube-system", "npu");
    plane.apply(ROLES);
    String account = "--serviceaccount=kube-system:npu";
    plane.kubectl("create", "clusterrolebinding", "labels", "--clusterrole=labels", account);
    plane.kubectl("-n", "kube-system", "create", "rolebinding", "events", "--role=events", account);
  }

  @AfterAll
  static void stopThePlane() {
    plane.close();
  }

  @Test
  void theNodeGetsTheVendorsLabelsAndEachFaultAnEventAlsoAcrossAnOutage() throws Exception {
    createNode("trainer", "team: vision");
    PluginProcess plugin = start(rig.node("910-8"), "trainer", token);

    awaitLabels(
        "trainer",
        """
        {"mind-cluster/npu-chip-memory":"32G","node.kubernetes.io/npu.chip.name":"910ProB",\
        "servertype":"Ascend910-32","team":"vision"}""");
    rig.library.raise(3, SEPARATE);
    awaitEvents("trainer", "Warning Occur SeparateNPU");

    plane.stopApiServer();
    try {
      rig.library.recover(3, SEPARATE);
      rig.library.raise(4, 0x80E18005L);
      rig.awaitUnhealthy(4);
      awaitProbe(plugin, "/readyz", 200, "7 healthy");
    } finally {
      plane.startApiServer();
    }
    awaitEvents(
        "trainer",
        "Warning Occur SeparateNPU",
        "Normal Recovery SeparateNPU",
        "Warning Occur RestartNPU");
    assertThat(plugin.output()).doesNotContain(token);
  }

  @Test
  void aNodeThatRegistersLateKeepsItsServerTypeAndGetsAValidChipName() throws Exception {
    rig.node("300I-Duo-8").library.send("name 0 310P3 (rev/2)");
    PluginProcess plugin = start(rig, "late", token);
    plugin.awaitLine("Cannot label the Node late", PATIENCE);

    createNode("late", "servertype: soc");

    awaitLabels(
        "late",
        """
        {"infer-card-type":"card-300i-duo","node.kubernetes.io/npu.chip.name":"310P3-rev-2",\
        "servertype":"soc"}""");
  }

  @Test
  void aNewImportReplacesARefusedTokenWithoutARestart() throws Exception {
    createNode("renewed", "");
    PluginProcess plugin =
        start(rig.node("310P-sparse-4"), "renewed", "a-token-that-nobody-issued");
    plugin.awaitLine("Cannot label the Node renewed", PATIENCE);

    rig.importKubeConfig(plane.server(), Optional.of(plane.certificateAuthority()), token);

    awaitLabels(
        "renewed",
        "{\"node.kubernetes.io/npu.chip.name\":\"310P3\",\"servertype\":\"Ascend310P-8\"}");
  }

  private static PluginProcess start(Rig rig, String nodeName, String credential) throws Exception {
    rig.importKubeConfig(plane.server(), Optional.of(plane.certificateAuthority()), credential);
    rig.environment.put("NODE_NAME", nodeName);
    return rig.start();
  }

  private static void createNode(String name, String labels) {
    plane.apply(
        "apiVersion: v1\nkind: Node\nmetadata: {name: %s, labels: {%s}}".formatted(name, labels));
  }

  private static void awaitLabels(String node, String json) {
    await()
        .atMost(RETRIES)
        .until(
            () -> plane.kubectl("get", "node", node, "-o=jsonpath={.metadata.labels}"),
            json::equals);
  }

  private static void awaitEvents(String node, String... events) {
    await()
        .atMost(RETRIES)
        .ignoreException(ClusterException.class)
        .untilAsserted(
            () ->
                assertThat(
                        plane
                            .kubectl(
                                "-n=kube-system",
                                "get",
                                "events",
                                "--field-selector=source=device-plugin,involvedObject.name=" + node,
                                "-o=jsonpath={range .items[*]}{.type} {.reason} {.action}{\"\\n\"}{end}")
                            .lines())
                    .containsExactlyInAnyOrder(events));
  }
}
