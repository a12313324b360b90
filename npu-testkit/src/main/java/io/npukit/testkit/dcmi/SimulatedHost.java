package io.npukit.testkit.dcmi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Lays out what the driver installs on a host, for a program that takes a host root. */
public final class SimulatedHost {
  private static final String SHARED = "davinci_manager devmm_svm hisi_hdc";
  private static final String SOC_310P =
      "davinci_manager vpc vdec sys spi_smbus user_config ts_aisle svm0 log_drv memory_bandwidth"
          + " upgrade event_sched xsmem_dev";
  private static final String SOC_310B =
      "davinci_manager davinci_manager_docker dvpp_cmdlist pngd venc upgrade sys svm0 vdec vpc"
          + " ts_aisle log_drv acodec ai ao vo hdmi";

  private SimulatedHost() {}

  /** Returns the names under {@code /dev}: one for each chip, then those that all chips share. */
  public static List<String> deviceNodes(SimulatedMachine machine) {
    List<String> nodes = new ArrayList<>();
    machine.physicalIds().forEach(id -> nodes.add("davinci" + id));
    if (!machine.chips().isEmpty()) {
      SimulatedChip chip = machine.chips().get(0);
      String soc = chip.family().equals("310B") ? SOC_310B : SOC_310P;
      nodes.addAll(List.of((chip.pciDevice() == 0 ? soc : SHARED).split(" ")));
    }
    return List.copyOf(nodes);
  }

  /** Lays out the library's machine, and has its vNPUs come and go in {@code root/dev} too. */
  public static void layOut(Path root, SimulatedLibrary library) throws IOException {
    layOut(root, library.machine());
    library.placeVnpuFiles(root.resolve("dev"));
  }

  /**
   * Creates the device nodes as plain files, the chips' entries in sysfs, and the driver's empty
   * library folders under {@code root}. Other files there are left alone.
   */
  public static void layOut(Path root, SimulatedMachine machine) throws IOException {
    Path dev = Files.createDirectories(root.resolve("dev"));
    for (String node : deviceNodes(machine)) {
      Files.writeString(dev.resolve(node), "");
    }
    Path pci = Files.createDirectories(root.resolve("sys/bus/pci/devices"));
    for (SimulatedChip chip : machine.chips()) {
      if (chip.pciAddress().isPresent()) {
        Path device = Files.createDirectories(pci.resolve(chip.pciAddress().get()));
        Files.writeString(device.resolve("vendor"), "0x19e5\n");
        Files.writeString(device.resolve("device"), "0x%04x\n".formatted(chip.pciDevice()));
        Files.writeString(device.resolve("numa_node"), chip.numaNode() + "\n");
      }
    }
    Files.createDirectories(root.resolve("usr/local/Ascend/driver/lib64/driver"));
    Files.createDirectories(root.resolve("usr/local/Ascend/driver/lib64/common"));
  }
}
