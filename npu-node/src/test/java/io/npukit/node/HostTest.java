package io.npukit.node;

import static io.npukit.dcmi.Family.ASCEND_910;
import static io.npukit.node.TestNode.chips;
import static io.npukit.node.TestNode.id;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostTest {
  @TempDir Path root;

  @Test
  void readsNodesDriverFilesAndNumaNodesUnderTheHostRoot() throws IOException {
    write("dev/davinci_manager", "");
    write("usr/local/bin/npu-smi", "");
    write("sys/bus/pci/devices/0000:00:00.0/numa_node", "0\n");
    write("sys/bus/pci/devices/0000:01:00.0/numa_node", "-1\n");

    assertThat(host().read(chips(ASCEND_910, 0, 1, 2)))
        .isEqualTo(
            new HostFacts(
                Set.of("davinci_manager"), Set.of("/usr/local/bin/npu-smi"), Map.of(id(0), 0)));
  }

  @Test
  void onlyAnNpuAmongHuaweisPciDevicesIsASignOfOne() throws IOException {
    write("sys/bus/pci/devices/0000:7d:00.0/vendor", "0x19e5\n");
    write("sys/bus/pci/devices/0000:7d:00.0/device", "0xa222\n");
    assertThat(host().signOfNpus()).isEmpty();

    write("sys/bus/pci/devices/0000:7d:00.0/device", "0xd801\n");
    assertThat(host().signOfNpus()).contains("an Ascend PCI device at 0000:7d:00.0");
  }

  @Test
  void aChipsDeviceNodeIsASignOfOne() throws IOException {
    write("dev/davinci10", "");

    assertThat(host().signOfNpus()).contains("the device node /dev/davinci10");
  }

  private Host host() {
    return new Host(NodeSettings.defaults().withHostRoot(root));
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }
}
