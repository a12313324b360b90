package io.npukit.node;

import java.nio.file.Path;
import java.util.List;

/** A file or folder of the driver, as a container expects it and as the host has it. */
public record DriverFile(String containerPath, String hostPath) {
  /** Where containers expect the driver's tree, and where most hosts have it. */
  public static final String USUAL_ROOT = "/usr/local/Ascend/driver";

  /** Returns the places on a host that may have what a container expects, best first. */
  static List<DriverFile> candidates(String containerPath, Path driverRoot) {
    if (containerPath.startsWith(USUAL_ROOT + "/")) {
      String inTree = containerPath.substring(USUAL_ROOT.length() + 1);
      return List.of(new DriverFile(containerPath, driverRoot.resolve(inTree).toString()));
    }
    DriverFile same = new DriverFile(containerPath, containerPath);
    // Only the vendor's installer copies the tool out of the tree.
    return containerPath.endsWith("/npu-smi") && !driverRoot.equals(Path.of(USUAL_ROOT))
        ? List.of(
            new DriverFile(containerPath, driverRoot.resolve("tools/npu-smi").toString()), same)
        : List.of(same);
  }
}
