package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.e2e.volcano.BoundPod.visible;
import static io.npukit.e2e.volcano.DeviceInfo.CONFIG;
import static io.npukit.e2e.volcano.DeviceInfo.SEPARATED;
import static io.npukit.e2e.volcano.Recorded.NO_SUPER_POD;
import static io.npukit.e2e.volcano.Recorded.PREDICATE_TIME;
import static io.npukit.e2e.volcano.Recorded.REAL;
import static io.npukit.e2e.volcano.Recorded.SERVED;
import static io.npukit.e2e.volcano.Recorded.deviceList;
import static io.npukit.e2e.volcano.Recorded.names;
import static io.npukit.e2e.volcano.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the plugin does with the ConfigMap when it does not carry out Volcano's choices. */
class OtherModesIT {
  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @Test
  void standaloneWithCredentialsItPublishesTheConfigMapAndTheNode() throws Exception {
    node.server910().launch();
    node.kubelet().awaitAllocatable(NPU, 8);
    node.deviceInfo.awaitFree(0, 1, 2, 3, 4, 5, 6, 7);
    eventually(() -> assertThat(node.annotations()).containsKeys("baseDeviceInfos", "superPodID"));
    eventually(() -> assertThat(node.labels()).containsEntry("servertype", "Ascend910-32"));
    node.kubelet().ignorePreferences();

    // Here the kubelet decides, whatever an annotation says.
    BoundPod pod = node.bind("job", 0, 1);
    assertThat(visible(pod.run())).containsExactly(7, 6);
    node.driver().raise(3, SEPARATE);

    node.deviceInfo.awaitUnhealthy(3);
    node.deviceInfo.await(info -> assertThat(info.free()).hasSize(5).doesNotContain(6, 7));
  }

  @Test
  void anObserverChangesNothingAndSaysWhereItWouldDiffer() throws Exception {
    BoundPod pod =
        node.server910()
            .pod("job2")
            .placedOn(0, 1)
            .annotated(Map.of(PREDICATE_TIME, SERVED, REAL, names(0, 1)))
            .bind();
    pod.runFromBefore(ids(7, 6), 0, 1);
    String config =
        DeviceInfo.config(
            deviceList("Ascend910", 2, 3, 4, 5, 6, 7),
            Instant.now().getEpochSecond(),
            NO_SUPER_POD);
    node.deviceInfo.create(DeviceInfoMap.LABELS, Map.of(CONFIG, config, SEPARATED, ""));
    List<Path> files = kubeletFiles();

    node.launch("-volcanoType=true", "-observeOnly");
    node.plugin.awaitLine("We agree", PATIENCE);
    assertThat(node.plugin.output()).doesNotContain("We would differ");
    node.driver().raise(5, SEPARATE);

    assertThat(node.plugin.awaitLine("We would differ", PATIENCE))
        .containsPattern("(Ascend910-|[Cc]hips? \\[?)5\\b");
    assertThat(node.kubelet().registrations()).isEmpty();
    assertThat(node.requests()).isNotEmpty().noneMatch(AuditLog.Request::isWrite);
    assertThat(kubeletFiles()).isEqualTo(files).doesNotContain(node.stateFolder());
  }

  private List<Path> kubeletFiles() throws IOException {
    try (Stream<Path> files = Files.walk(node.kubelet().devicePlugins())) {
      return files.sorted().toList();
    }
  }
}
