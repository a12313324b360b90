package io.npukit.testkit.host;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The {@code driver} folder of an unpacked package, with modules built for one kernel. */
public final class DriverTree {
  /** Each module and what it depends on. The order of their names is not one that loads. */
  private static final Map<String, String> MODULES =
      Map.of(
          "drv_seclib_host", "",
          "ascend_kernel_open_adapt", "drv_seclib_host",
          "drv_pcie_host", "drv_seclib_host,ascend_kernel_open_adapt",
          "drv_pcie_hdc_host", "drv_pcie_host",
          "drv_devmng_host", "drv_pcie_hdc_host,drv_pcie_host",
          "ts_agent", "drv_devmng_host");

  private DriverTree() {}

  /**
   * Writes the tree into a folder, and returns the folder. Its library answers once it lies in a
   * {@link HostFolder} whose {@code insmod} has loaded every module.
   *
   * @param kernel as {@code uname -r} gives it; a host with another refuses the modules
   * @throws java.io.UncheckedIOException if it cannot be written
   */
  public static Path write(Path folder, String version, String kernel) {
    Tree tree = new Tree(folder);
    tree.write(
        "version.info",
        "Version=%s\npackage_version=%s\ncompatible_version_fw=[7.0.0,8.9.9]\n"
            .formatted(version, version));
    tree.write("lib64/driver/libdcmi.so", library(), "rwxr-xr-x");
    tree.write("lib64/common/libc_sec.so", "simulated\n");
    tree.script("tools/hccn_tool", Tree.resource("hccn_tool"));
    tree.write("tools/hccn_tool.answers", Tree.resource("/io/npukit/testkit/dcmi/hccn_tool"));
    tree.script(
        "tools/upgrade-tool", "#!/bin/sh\nexec /bin/cat \"${0%/*}/../../firmware/version.info\"\n");
    tree.script(
        "script/uninstall.sh", "#!/bin/sh\necho 'Run the package with --uninstall.'\nexit 1\n");
    tree.write(
        "script/specific_func.inc",
        """
        src_names=("device_sw.img" "device_boot.img")
        dst_names=("ascend_910b.image" "ascend_910b_boot.image")
        """);
    tree.write("device/device_sw.img", "simulated system image\n");
    tree.write("device/device_boot.img", "simulated boot image\n");
    MODULES.forEach(
        (name, depends) ->
            tree.write(
                "host/" + name + ".ko",
                ModuleFile.of(name, depends, version, kernel),
                "rw-r--r--"));
    return folder;
  }

  private static byte[] library() {
    return Tree.unchecked(
        () -> {
          try (SimulatedLibrary library = SimulatedLibrary.create("no-cards")) {
            return Files.readAllBytes(library.library());
          }
        });
  }
}
