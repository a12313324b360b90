package io.npukit.testkit.dcmi;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Puts a stand-in for the driver's {@code hccn_tool} under a host root. */
public final class SimulatedHccnTool {
  private static final String PLACE = "usr/local/Ascend/driver/tools/hccn_tool";

  private SimulatedHccnTool() {}

  /** Installs one whose values differ from chip to chip, and returns its path. */
  public static Path install(Path hostRoot) throws IOException {
    return install(hostRoot, Resources.text("hccn_tool"));
  }

  /** Installs or replaces it with a script of your own, and returns its path. */
  public static Path install(Path hostRoot, String script) throws IOException {
    Path tool = hostRoot.resolve(PLACE);
    Files.createDirectories(tool.getParent());
    Path draft = Files.writeString(tool.resolveSibling("draft"), script);
    // Whatever the umask, since a program that others may change is not run.
    for (Path path = draft; path != null && !path.equals(hostRoot); path = path.getParent()) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    return Files.move(draft, tool, ATOMIC_MOVE);
  }
}
