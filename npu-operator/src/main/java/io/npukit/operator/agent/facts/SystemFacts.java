package io.npukit.operator.agent.facts;

import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** The host's kernel and operating system. */
public record SystemFacts(HostTree files) {
  /**
   * Returns the kernel's boot ID.
   *
   * @throws IOException also if there is none: no order is safe without it
   */
  public String bootId() throws IOException {
    String id = kernelValue("random/boot_id");
    if (id.isEmpty()) {
      throw new IOException(
          "There is no proc/sys/kernel/random/boot_id under %s. Mount the host's / there, with its /proc."
              .formatted(files.root()));
    }
    return id;
  }

  /** Returns when the host booted. The kernel derives it from the clock, so it wavers. */
  public Optional<Instant> bootTime() throws IOException {
    return files
        .text("/proc/stat")
        .orElse("")
        .lines()
        .map(String::strip)
        .filter(line -> line.matches("btime +[0-9]{1,11}"))
        .findFirst()
        .map(line -> Instant.ofEpochSecond(Long.parseLong(line.substring(5).strip())));
  }

  /** Returns what {@code uname -r} would. */
  public String kernel() throws IOException {
    return kernelValue("osrelease");
  }

  /** Returns the system's description of itself. */
  public InfoFile osRelease() throws IOException {
    return InfoFile.read(files, "/etc/os-release", "/usr/lib/os-release");
  }

  /** Returns all that decides which package fits. */
  public Machine machine() throws IOException {
    PciBus bus = PciBus.scan(files);
    InfoFile release = osRelease();
    String os = release.get("ID").isEmpty() ? "" : release.get("ID") + release.get("VERSION_ID");
    return new Machine(bus.chip(), arch(), kernel(), os.toLowerCase(Locale.ROOT), bus.chips());
  }

  private String arch() throws IOException {
    // Kernels before 6.1 lack the file.
    String arch = kernelValue("arch");
    return switch (arch.isEmpty() ? System.getProperty("os.arch") : arch) {
      case "x86_64", "amd64" -> "amd64";
      case "aarch64", "arm64" -> "arm64";
      default -> "";
    };
  }

  private String kernelValue(String name) throws IOException {
    return files.text("/proc/sys/kernel/" + name).orElse("").strip();
  }
}
