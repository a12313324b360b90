package io.npukit.e2e.plugin;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.Registration;
import io.npukit.testkit.plugin.PluginProcess;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Replicas, and resources by card model. */
class SharingIT {
  private static final String SHARED = "huawei.com/Ascend310P";

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void replicasSpreadOverTheChipsThatAreFit() throws Exception {
    rig.node("300I-Pro-4").start("-shareDevCount=3");
    assertThat(rig.kubelet.awaitAllocatable(SHARED, 12).ids())
        .startsWith("Ascend310P-0-0", "Ascend310P-0-1", "Ascend310P-0-2", "Ascend310P-1-0");

    assertThat(admit("first", 1)).containsExactly("Ascend310P-0-0");
    assertThat(admit("second", 1)).containsExactly("Ascend310P-1-0");
    assertThat(admit("three", 3))
        .containsExactlyInAnyOrder("Ascend310P-2-0", "Ascend310P-3-0", "Ascend310P-0-1");
    List<String> free = List.of("Ascend310P-0-2", "Ascend310P-1-1", "Ascend310P-1-2");
    assertThat(rig.kubelet.prefer(SHARED, free, List.of("Ascend310P-1-2"), 2))
        .containsExactlyInAnyOrder("Ascend310P-1-2", "Ascend310P-0-2");

    rig.library.raise(1, SEPARATE);
    assertThat(rig.kubelet.awaitAllocatable(SHARED, 9).unhealthyIds())
        .containsExactly("Ascend310P-1-0", "Ascend310P-1-1", "Ascend310P-1-2");
    assertThat(rig.kubelet.prefer(SHARED, free, List.of(), 1)).containsExactly("Ascend310P-0-2");

    Allocation twice = rig.kubelet.allocate(SHARED, List.of("Ascend310P-2-1", "Ascend310P-2-2"));
    assertThat(twice.env()).containsEntry("ASCEND_VISIBLE_DEVICES", "2,2");
    assertThat(paths(twice)).containsOnlyOnce("/dev/davinci2");
    for (String id : List.of("Ascend310P-2", "Ascend310P-2-3")) {
      assertThatThrownBy(() -> rig.kubelet.allocate(SHARED, List.of(id)))
          .hasMessage("plugin doesn't have device " + id);
    }
  }

  @Test
  void chipsThatCannotBeSharedAreServedWholeWithAWarning() throws Exception {
    PluginProcess plugin = rig.serve910("-shareDevCount=4");

    assertThat(plugin.awaitLine("served whole", PATIENCE)).startsWith("[WARN]");
    assertThat(rig.kubelet.admit("pod", NPU, 1).deviceIds()).containsExactly("Ascend910-0");
  }

  @Test
  void eachCardModelIsAResourceAndGetsDeviceNodesEvenWithTheRuntime() throws Exception {
    rig.environment.put("ASCEND_DOCKER_RUNTIME", "True");
    rig.node("310P-mixed-4").start("-use310PMixedInsert");
    Map<String, List<String>> expected =
        Map.of(
            SHARED + "-IPro", List.of("Ascend310P-IPro-0", "Ascend310P-IPro-1"),
            SHARED + "-V", List.of("Ascend310P-V-2"),
            SHARED + "-VPro", List.of("Ascend310P-VPro-3"));

    expected.forEach(
        (resource, ids) ->
            assertThat(rig.kubelet.awaitAllocatable(resource, ids.size()).ids()).isEqualTo(ids));
    assertThat(rig.kubelet.registrations())
        .map(Registration::resourceName)
        .containsExactlyInAnyOrderElementsOf(expected.keySet());
    assertThat(paths(rig.kubelet.admit("video", SHARED + "-V", 1))).contains("/dev/davinci2");
    assertThatThrownBy(() -> rig.kubelet.allocate(SHARED + "-V", List.of("Ascend310P-V-3")))
        .hasMessage("plugin doesn't have device Ascend310P-V-3");
  }

  private List<String> admit(String pod, int count) {
    return rig.kubelet.admit(pod, SHARED, count).deviceIds();
  }

  private static List<String> paths(Allocation answer) {
    return answer.deviceNodes().stream().map(Allocation.DeviceNode::hostPath).toList();
  }
}
