package io.npukit.operator.decide;

import static io.npukit.operator.workloads.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the pods on a node say of it: who else is at work there, and whether it has NPUs. */
class RivalsTest {
  private static final String NPU_NODE = "'npukit.io/npu.present': 'true'";
  private static final String OURS =
      "'app.kubernetes.io/name': npukit, 'app.kubernetes.io/managed-by': npu-operator,"
          + " 'app.kubernetes.io/component': ";

  @ParameterizedTest
  @CsvSource({
    "ascend-device-plugin-daemonset,    any:1,                               PLUGIN",
    "ascend-device-plugin310p-daemonset, any:1,                              PLUGIN",
    "renamed,                           hub/ascend-k8sdeviceplugin:v7.3.0,   PLUGIN",
    "ascend-dra-driver-kubeletplugin,   any:1,                               PLUGIN",
    "npu-driver,                        any:1,                               DRIVER",
    "renamed,                           hub/ascend-driver-installer:1,       DRIVER",
    "hami-ascend-device-plugin,         any:1,                               HAMI",
    "renamed,                           projecthami/ascend-device-plugin:v1, HAMI",
    "nvidia-device-plugin-daemonset,    nvidia/k8s-device-plugin:1,",
    "hami-device-plugin,                projecthami/hami:1,",
    "npu-exporter,                      hub/npu-exporter:1,",
    "logs,                              hub/npu-driver-team/fluentd:1,",
    "'',                                hub/ascend-k8sdeviceplugin:v7.3.0,"
  })
  void aDeliveryIsKnownByItsDaemonSetOrItsImage(String daemonSet, String image, Rival rival) {
    assertThat(Rival.of(Map.of(), daemonSet, List.of(image))).isEqualTo(Optional.ofNullable(rival));
  }

  @Test
  void ourPluginFromTheChartIsAnotherDeliveryButTheOperatorsOwnIsNot() {
    String chart = "'app.kubernetes.io/name': npukit, 'app.kubernetes.io/component': device-plugin";

    assertThat(Rivals.foreignDaemonSets(situation(NPU_NODE, pod("kit", chart, "", ""))))
        .containsExactly("npukit/kit");
    assertThat(Rivals.pluginMayRun(situation(NPU_NODE, pod("kit", chart, "", "")))).isFalse();
    assertThat(Rivals.pluginMayRun(situation(NPU_NODE, pod("a", OURS + "device-plugin", "", ""))))
        .isTrue();
  }

  @Test
  void aForeignInstallerFreezesTheDriverButLeavesOurPluginRunning() {
    Situation situation = situation(NPU_NODE, pod("npu-driver", "", "", ""));

    assertThat(situation.frozen().map(Blocker::reason)).contains("ForeignInstallation");
    assertThat(Runtimes.wanted(situation).editConfig()).isFalse();
    assertThat(Rivals.pluginMayRun(situation)).isTrue();
  }

  @Test
  void hamiStopsOurPluginButLeavesTheDriverAndTheRuntimeToUs() {
    String label = "'app.kubernetes.io/component': hami-ascend-device-plugin";
    Situation situation = situation(NPU_NODE, pod("renamed", label, "", ""));

    assertThat(Rivals.otherOwner(situation).map(Blocker::reason)).contains("HamiOwnsDevices");
    assertThat(situation.frozen()).isEmpty();
    assertThat(Runtimes.wanted(situation).editConfig()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "huawei.com/Ascend910B3,       Running,   false",
    "huawei.com/Ascend310P-memory, Running,   false",
    "huawei.com/Ascend910B3,       Succeeded, true",
    "huawei.com/Ascend910,         Running,   true",
    "huawei.com/Ascend310P-2c,     Running,   true"
  })
  void ourPluginWaitsForThePodsThatHaveChipsFromHami(String resource, String phase, boolean may) {
    PodFacts job =
        pod("job", "", "resources: {limits: {'%s': '1'}}".formatted(resource), "phase: " + phase);

    assertThat(Rivals.pluginMayRun(situation(NPU_NODE, job))).isEqualTo(may);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                               | discovery | {"chips":8}      | true
          ``                               | discovery | {"chips":0}      | false
          ``                               | discovery | Error: no memory | false
          ``                               | discovery | ``               | false
          ``                               | check     | {"chips":8}      | false
          'npukit.io/npu.present': 'false' | discovery | {"chips":8}      | false
          """)
  void onlyDiscoverysCountOfChipsLabelsANodeThatHasNoLabel(
      String labels, String part, String message, boolean found) {
    String status = "initContainerStatuses: [{state: {terminated: {message: '" + message + "'}}}]";

    assertThat(Discovery.hasFoundNpus(situation(labels, pod("d", OURS + part, "", status))))
        .isEqualTo(found);
  }

  private static PodFacts pod(String daemonSet, String labels, String container, String status) {
    String pod =
        """
        {metadata: {namespace: npukit, name: p, creationTimestamp: '2030-01-01T00:00:00Z',
           ownerReferences: [{kind: DaemonSet, name: %s}], labels: {%s}},
         spec: {nodeName: n1, containers: [{%s}]}, status: {%s}}
        """;
    return PodFacts.of(json(pod.formatted(daemonSet, labels, container, status)), "npukit")
        .orElseThrow();
  }

  private static Situation situation(String labels, PodFacts pod) {
    String cluster =
        "{metadata: {name: cluster}, spec: {runtime: {integration: CDI, editConfig: true}}}";
    return Situation.of(
        NodeFacts.of(json("{metadata: {name: n1, labels: {%s}}}".formatted(labels))),
        Codec.defaults(NpuNode.class),
        List.of(pod),
        new Policies(
            List.of(Codec.read(json(cluster), NpuCluster.class)),
            List.of(Codec.read(json("{metadata: {name: a}}"), NpuPool.class))),
        false,
        false,
        Instant.EPOCH);
  }
}
