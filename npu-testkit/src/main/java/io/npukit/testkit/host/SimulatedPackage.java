package io.npukit.testkit.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A stand-in for one of the vendor's self-extracting {@code .run} packages. It refuses to run
 * unless {@code NPUKIT_HOST_ROOT} names a {@link HostFolder}, or the machine is a prepared guest.
 *
 * <p>Each run adds {@code KIND-package VERSION FLAGS} to the host's journal, where {@code KIND} is
 * {@code driver}, {@code firmware} or {@code runtime}. An action then adds {@code KIND-installed
 * VERSION}, {@code KIND-uninstalled VERSION} or {@code KIND-failed VERSION WHY}. Immutable.
 */
public final class SimulatedPackage {
  private final String kind;
  private final String version;
  private final boolean reboot;
  private final boolean fails;

  private SimulatedPackage(String kind, String version, boolean reboot, boolean fails) {
    if (!version.matches("[A-Za-z0-9.]+")) {
      throw new IllegalArgumentException("Expected a version such as 25.3.rc1, got " + version);
    }
    this.kind = kind;
    this.version = version;
    this.reboot = reboot;
    this.fails = fails;
  }

  /** Returns a driver that takes effect at once. It fails while a process holds the old one. */
  public static SimulatedPackage driver(String version) {
    return new SimulatedPackage("driver", version, false, false);
  }

  /** Returns a firmware that takes effect at once. It needs a driver that no process holds. */
  public static SimulatedPackage firmware(String version) {
    return new SimulatedPackage("firmware", version, false, false);
  }

  /**
   * Returns Ascend Docker Runtime. Its program runs only in a guest, where it adds the device nodes
   * that {@code ASCEND_VISIBLE_DEVICES} asks for and calls runc.
   */
  public static SimulatedPackage runtime(String version) {
    return new SimulatedPackage("runtime", version, false, false);
  }

  /** Returns a copy that asks for a reboot, and leaves the loaded driver as it is until then. */
  public SimulatedPackage needingReboot() {
    return new SimulatedPackage(kind, version, true, fails);
  }

  /** Returns a copy that fails after it has removed the old files. */
  public SimulatedPackage failingMidway() {
    return new SimulatedPackage(kind, version, reboot, true);
  }

  /** Returns the version that it installs. */
  public String version() {
    return version;
  }

  /** Returns a name in the vendor's form, for a 910B on x86-64. The package fits any host. */
  public String fileName() {
    return switch (kind) {
      case "driver" -> "Ascend-hdk-910b-npu-driver_%s_linux-x86-64.run".formatted(version);
      case "firmware" -> "Ascend-hdk-910b-npu-firmware_%s.run".formatted(version);
      default -> "Ascend-docker-runtime_%s_linux-x86_64.run".formatted(version);
    };
  }

  /**
   * Writes the package, and any missing folder above it. Equal packages have equal bytes.
   *
   * @throws java.io.UncheckedIOException if it cannot be written, or GNU tar is missing
   */
  public PackageFile writeTo(Path file) {
    byte[] payload = payload();
    String script = Tree.resource("package");
    String header =
        script
            .replace("@KIND@", kind)
            .replace("@VERSION@", version)
            .replace("@REBOOT@", Boolean.toString(reboot))
            .replace("@FAILS@", Boolean.toString(fails))
            .replace("@SHA256@", Tree.sha256(payload))
            .replace("@PAYLOAD_LINE@", Long.toString(script.lines().count() + 1));
    new Tree(file.toAbsolutePath())
        .write("", Bytes.concat(header.getBytes(UTF_8), payload), "rw-r--r--");
    return PackageFile.of(file);
  }

  private byte[] payload() {
    Tree files = new Tree(Tree.unchecked(() -> Files.createTempDirectory("npukit-package-")));
    try {
      files.script("install", Tree.resource("install"));
      switch (kind) {
        case "driver" -> DriverTree.write(files.resolve("driver"), version, HostFolder.KERNEL);
        case "firmware" -> files.write("firmware/version.info", "Version=" + version + "\n");
        default -> addRuntime(files);
      }
      return Tree.run(
          "sh",
          "-c",
          "cd \"$0\" && tar -c --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner -- *",
          files.top().toString());
    } finally {
      files.remove("");
    }
  }

  private void addRuntime(Tree files) {
    files.script(
        "Ascend-Docker-Runtime/ascend-docker-runtime", Tree.resource("ascend-docker-runtime"));
    files.write(
        "Ascend-Docker-Runtime/ascend_docker_runtime_install.info", "version=v" + version + "\n");
  }
}
