package io.npukit.e2e.plugin;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.awaitProbe;
import static io.npukit.e2e.plugin.Rig.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.DeviceList;
import io.npukit.testkit.plugin.PluginProcess;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProductsIT {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({
    "910-8, Ascend910, 8, 0 1 2 4 5 6 7, 4 5 6 7,",
    "300T-2, Ascend910, 2, 0 1, 0 1,",
    "A2-8, Ascend910, 8, 1 4 7, 1 4 7,",
    "A2-16, Ascend910, 16, 6 7 8 9 15, 8 9 15,",
    "A2-PCIe-8, Ascend910, 8, 1 4 7, 1 4 7,",
    "unknown-variant-8, Ascend910, 8, 1 4 7, 1 4 7,",
    "A3-16, Ascend910, 16, 1 2 4 5, 4 5,",
    "300I-16, Ascend310, 16, 3 4 8 9, 8 9,",
    "300I-Duo-8, Ascend310P, 8, 1 2 4 5, 4 5,",
    "310P-high-4, Ascend310P, 4, 12 16, 12 16,",
    "310P-mixed-4, Ascend310P, 4, 1 2, 1 2, /dev/davinci2",
    "200I-SoC-1, Ascend310P, 1, 0, 0, /dev/ts_aisle",
    "310B-1, Ascend310, 1, 0, 0,"
  })
  void eachProductIsServedUnderItsVendorNameAndPlacedByItsWiring(
      String machine, String type, int chips, String free, String chosen, String deviceNode)
      throws Exception {
    String resource = "huawei.com/" + type;
    rig.environment.put("ASCEND_DOCKER_RUNTIME", "True");
    rig.node(machine).start("-illegalPlacement=reject");
    rig.kubelet.awaitAllocatable(resource, chips);
    List<String> expected = deviceIds(type, chosen);

    assertThat(rig.kubelet.prefer(resource, deviceIds(type, free), List.of(), expected.size()))
        .isEqualTo(expected);
    Allocation answer = rig.kubelet.allocate(resource, expected);
    assertThat(answer.env())
        .containsEntry("ASCEND_VISIBLE_DEVICES", chosen.replace(' ', ','))
        .doesNotContainKey("ASCEND_RT_VISIBLE_DEVICES");
    assertThat(answer.deviceNodes().stream().map(Allocation.DeviceNode::hostPath))
        .matches(paths -> deviceNode == null ? paths.isEmpty() : paths.contains(deviceNode));
  }

  @ParameterizedTest
  @CsvSource({"950-8, Ascend950PR", "unknown-family-2, 990X"})
  void anUnknownFamilyIsNamedAndNotServed(String machine, String name) throws Exception {
    PluginProcess plugin = rig.node(machine).start();

    awaitProbe(plugin, "/readyz", 503, name);
    assertThat(rig.kubelet.registrations()).isEmpty();
  }

  @Test
  void numaHintsAndExclusionsReachTheKubelet() throws Exception {
    rig.node("910-8").start("-numaHints", "-excludeDevices=0,3");

    assertThat(rig.kubelet.awaitAllocatable(NPU, 6).devices())
        .isEqualTo(
            rig.library.machine().chips().stream()
                .filter(chip -> !Set.of(0, 3).contains(chip.physicalId()))
                .map(
                    chip ->
                        new DeviceList.Entry(
                            "Ascend910-" + chip.physicalId(),
                            "Healthy",
                            List.of((long) chip.numaNode())))
                .toList());
  }

  @Test
  void aChipWithVnpusIsNeverOfferedWhole() throws Exception {
    rig.node("910-8").library.setVnpuCount(2, 1);
    rig.start();

    rig.kubelet.awaitAllocatable(NPU, 7);
    assertThat(rig.kubelet.lists(NPU).get(0).ids()).isEqualTo(ids(0, 1, 3, 4, 5, 6, 7));
    rig.library.setVnpuCount(2, 0);
    rig.kubelet.awaitAllocatable(NPU, 8);
  }

  private static List<String> deviceIds(String type, String chips) {
    return Stream.of(chips.split(" ")).map(id -> type + "-" + id).toList();
  }
}
