package io.npukit.cli.doctor;

import io.npukit.command.flags.UserText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Checks what the driver's installer has recorded. */
final class InstallCheck {
  static final String RECORD = "/etc/ascend_install.info";
  private static final String REINSTALL =
      "Run the driver's installer again; its log is /var/log/ascend_seclog/ascend_install.log.";

  private InstallCheck() {}

  static void run(Patient patient, DriverFacts driver, Findings out) {
    try {
      Map<String, String> record = read(patient.host(RECORD));
      String status = record.getOrDefault("driver_install_status", "complete");
      if (!status.equalsIgnoreCase("complete")) {
        out.problem(
            "%s gives the installation's status as %s.".formatted(RECORD, UserText.show(status)),
            REINSTALL);
      }
      String folder =
          patient.settings().driverRoot().map(Path::toString).orElse(driverFolder(record));
      String version = read(patient.host(folder + "/version.info")).getOrDefault("version", "");
      version(folder, version, driver, driver.showsNoNpus(patient), out);
      if (driver.result() == DriverFacts.Result.NOT_FOUND
          && Stat.of(patient.host(folder + "/lib64/driver/libdcmi.so")).isPresent()) {
        Path libraries = patient.host(folder + "/lib64");
        out.problem(
            "The driver's library is under " + libraries + ", where the plugin does not look.",
            "Set LD_LIBRARY_PATH=%1$s/driver:%1$s/common, for the plugin and for the doctor."
                .formatted(libraries));
      }
    } catch (IOException e) {
      out.warning(
          "Cannot tell the driver's version: " + HostFiles.explain(e),
          "Run as root, and check that the driver's installer wrote the file.");
    }
  }

  /** Returns the driver's folder on the host. */
  static String driverFolder(Map<String, String> record) {
    String root = record.getOrDefault("driver_install_path_param", "");
    return Path.of(root.startsWith("/") ? root : "/usr/local/Ascend", "driver").toString();
  }

  /** Reads lines of {@code key=value}, with the keys in lower case. An absent file has none. */
  static Map<String, String> read(Path file) throws IOException {
    Map<String, String> values = new HashMap<>();
    for (String line : HostFiles.text(file).orElse("").lines().toList()) {
      String[] parts = line.split("=", 2);
      if (parts.length == 2) {
        values.put(
            parts[0].strip().toLowerCase(Locale.ROOT),
            parts[1].strip().replaceAll("^[\"']|[\"']$", ""));
      }
    }
    return values;
  }

  private static void version(
      String folder, String onDisk, DriverFacts driver, boolean noNpus, Findings out) {
    String loaded = driver.scan().version();
    if (onDisk.isEmpty() && noNpus) {
      out.note("No driver is recorded in " + folder + ".");
    } else if (onDisk.isEmpty()) {
      out.warning(
          folder + "/version.info is missing or names no version, as after an upgrade that failed.",
          "In a pod, mount " + folder + ". " + REINSTALL);
    } else if (!loaded.isEmpty() && !loaded.equalsIgnoreCase(onDisk)) {
      out.warning(
          "Driver %s is installed, but %s is running.".formatted(UserText.show(onDisk), loaded),
          "Reboot the node to finish the upgrade.");
    } else {
      out.ok("Driver %s is installed in %s.".formatted(UserText.show(onDisk), folder));
    }
  }
}
