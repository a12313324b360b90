package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.e2e.volcano.DeviceInfo.SEPARATED;
import static io.npukit.e2e.volcano.Recorded.names;
import static io.npukit.e2e.volcano.Waits.eventually;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Chips that stay out until an administrator lets them back in. */
class HoldsIT {
  private static final String RECOVER = NPU + "-Recover";
  private static final String NETWORK_RECOVER = NPU + "-NetworkRecover";

  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @ParameterizedTest
  @EnumSource
  void aRecoveredChipIsUnhealthyForBothSidesUntilItsLabelIsDeleted(Role role) throws Exception {
    node.server910().under(role).serve("-autoStowing=false");
    node.driver().raise(3, SEPARATE);
    node.rig.awaitUnhealthy(3);
    node.deviceInfo.awaitUnhealthy(3);
    int versions = node.deviceInfo.history().size();
    int lists = node.kubelet().lists(NPU).size();

    node.driver().recover(3, SEPARATE);
    eventually(() -> assertThat(node.labels()).containsEntry(RECOVER, "3"));
    node.kill();
    node.start("-autoStowing=false");
    node.bind("job", 0).run();
    node.deviceInfo.awaitFree(1, 2, 4, 5, 6, 7);

    assertThat(node.deviceInfo.historyAfter(versions))
        .allMatch(version -> version.unhealthy().equals(List.of(3)));
    assertThat(node.kubelet().lists(NPU).stream().skip(lists))
        .isNotEmpty()
        .allMatch(list -> list.unhealthyIds().equals(ids(3)));
    node.edit("labels", singletonMap(RECOVER, null));
    node.kubelet().awaitAllocatable(NPU, 8);
    assertThat(node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6, 7).unhealthy()).isEmpty();
  }

  @Test
  void aRecoveredLinkStaysListedUntilItsLabelIsDeleted() throws Exception {
    // By default a link counts as down after 20 seconds, and as up again after 60.
    Path folder = Files.createDirectories(node.server910().rig.root.resolve("usr/local"));
    Files.writeString(
        folder.resolve("faultCustomization.json"),
        """
        {"FaultDuration": [{"EventId": ["81078603"], "FaultHandling": "PreSeparateNPU"}]}""");
    node.serve("-autoStowing=false");
    node.driver().setLinkUp(5, false);
    node.deviceInfo.await(info -> assertThat(info.networkUnhealthy()).containsExactly(5));

    node.driver().setLinkUp(5, true);

    eventually(() -> assertThat(node.labels()).containsEntry(NETWORK_RECOVER, "5"));
    node.bind("job", 0);
    assertThat(node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6, 7).networkUnhealthy())
        .containsExactly(5);
    node.edit("labels", singletonMap(NETWORK_RECOVER, null));
    node.deviceInfo.await(info -> assertThat(info.networkUnhealthy()).isEmpty());
  }

  @Test
  void withAutoStowingOldLabelsAndAnnotationsGoAndAChipReturnsByItself() throws Exception {
    node.edit("labels", Map.of(RECOVER, "1.2", NETWORK_RECOVER, "3", "team", "vision"));
    node.edit(
        "annotations",
        Map.of(
            NPU,
            names(0),
            NPU + "-Unhealthy",
            names(1),
            NPU + "-NetworkUnhealthy",
            "",
            "note",
            "kept"));

    node.server910().serve();

    eventually(
        () -> {
          assertThat(node.labels())
              .doesNotContainKeys(RECOVER, NETWORK_RECOVER)
              .containsKey("team");
          assertThat(node.annotations().keySet())
              .noneMatch(key -> key.startsWith(NPU))
              .contains("note");
        });
    node.driver().raise(3, SEPARATE);
    node.deviceInfo.awaitUnhealthy(3);
    node.driver().recover(3, SEPARATE);
    node.deviceInfo.awaitFree(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @ParameterizedTest
  @EnumSource
  void aSeparationOutlivesAConcurrentWriteAndTheConfigMapAndEndsWithItsEntry(Role role)
      throws Exception {
    node.server910().under(role).serve();
    int before = node.deviceInfo.history().size();

    // The plugin has a write ready, and cannot know of the edit.
    node.link.cut();
    node.deviceInfo.edit(SEPARATED, names(6));
    node.driver().raise(1, SEPARATE);
    node.rig.awaitUnhealthy(1);
    node.link.mend();
    node.deviceInfo.awaitUnhealthy(1, 6);
    node.rig.awaitUnhealthy(1, 6);
    node.deviceInfo.delete();
    node.deviceInfo.awaitUnhealthy(1, 6);

    assertThat(node.deviceInfo.historyAfter(before))
        .allSatisfy(version -> assertThat(version.data()).containsEntry(SEPARATED, names(6)));
    node.deviceInfo.edit(SEPARATED, "");
    node.rig.awaitUnhealthy(1);
    assertThat(node.deviceInfo.awaitUnhealthy(1).data()).containsEntry(SEPARATED, "");
  }
}
