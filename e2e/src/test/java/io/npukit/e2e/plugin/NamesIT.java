package io.npukit.e2e.plugin;

import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.Registration;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The names of an edge station, and those of {@code deviceNameCustomization.json}. */
class NamesIT {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({
    "300I-16, 1, davinci-mini, 16, davinci-mini-0",
    "310B-1, 2, davinci-mini, 2, davinci-mini-0-0",
    "300I-Pro-4, 1, Ascend310P, 4, Ascend310P-0"
  })
  void anEdgeStationHasItsOwnNamesNodesAndLog(
      String machine, int replicas, String type, int devices, String firstId) throws Exception {
    rig.node(machine);
    Files.createFile(rig.root.resolve("dev/hi_dvpp"));
    rename("Ascend310", "example.com/npu");
    rig.start("-fdFlag", "-shareDevCount=" + replicas);

    assertThat(rig.kubelet.awaitAllocatable("huawei.com/" + type, devices).ids())
        .startsWith(firstId);
    assertThat(rig.kubelet.devicePlugins().resolve(type + ".sock")).exists();
    assertThat(rig.kubelet.admit("pod", "huawei.com/" + type, 1).deviceNodes())
        .map(Allocation.DeviceNode::hostPath)
        .contains("/dev/hi_dvpp", "/dev/davinci0");
    assertThat(rig.root.resolve("var/alog/AtlasEdge_log/devicePlugin.log"))
        .content()
        .contains("Allocated [" + firstId + "]");
  }

  @Test
  void customNamesApplyToChipsButNotToTheirSocketOrToVnpus() throws Exception {
    rig.node("910-8").library.createVnpu(0, 100, "vir02");
    rename("Ascend910", "example.com/npu");
    rig.start();

    assertThat(rig.kubelet.awaitAllocatable("example.com/npu", 7).ids()).startsWith("npu-1");
    assertThat(rig.kubelet.awaitAllocatable("huawei.com/Ascend910-2c", 1).ids())
        .containsExactly("Ascend910-2c-100-0");
    assertThat(rig.socket()).exists();
    assertThat(rig.kubelet.admit("pod", "example.com/npu", 4).deviceIds())
        .containsExactlyInAnyOrder("npu-4", "npu-5", "npu-6", "npu-7");
    assertThat(rig.kubelet.registrations()).map(Registration::resourceName).doesNotContain(Rig.NPU);
  }

  @Test
  void aBadFileStopsTheStartWithItsCause() throws Exception {
    rig.node("910-8");
    rename("Ascend910", "no-domain");
    PluginProcess plugin = rig.start();

    assertThat(plugin.awaitExit(PATIENCE)).isEqualTo(1);
    assertThat(plugin.awaitLine("[Critical]", PATIENCE))
        .contains("deviceNameCustomization.json", "DevicePublicType", "no-domain");
    assertThat(rig.kubelet.registrations()).isEmpty();
  }

  private void rename(String type, String resource) throws IOException {
    Files.writeString(
        rig.root.resolve("usr/local/deviceNameCustomization.json"),
        """
        [{"ResourceType": "%s", "DevicePublicType": "%s", "DevicePublicNamePre": "npu-"}]
        """
            .formatted(type, resource));
  }
}
