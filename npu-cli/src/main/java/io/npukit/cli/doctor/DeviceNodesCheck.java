package io.npukit.cli.doctor;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Checks that the nodes which containers get are in {@code /dev}. */
final class DeviceNodesCheck {
  private static final String MANAGER = "/dev/davinci_manager";
  private static final String REMEDY =
      "The driver makes them at boot, which can take minutes; see `dmesg`. In a pod, run privileged or point -hostRoot at the host's root.";

  private DeviceNodesCheck() {}

  static void run(Patient patient, DriverFacts driver, Findings out) throws IOException {
    if (driver.showsNoNpus(patient) || patient.settings().simulate().isPresent()) {
      out.note("Not checked: there are no real chips.");
      return;
    }
    List<String> missing = new ArrayList<>(driver.scan().missingNodes());
    List<String> wanted =
        new ArrayList<>(driver.scan().chips().isEmpty() ? List.of(MANAGER) : List.of());
    driver.scan().chips().stream()
        .filter(chip -> !patient.settings().excludeDevices().contains(chip))
        .forEach(chip -> wanted.add("/dev/davinci" + chip));
    for (String node : wanted) {
      if (Stat.of(patient.host(node)).isEmpty()) {
        missing.add(node);
      }
    }
    if (!missing.isEmpty()) {
      out.problem(
          "Containers need " + String.join(", ", missing) + ", which the host lacks.", REMEDY);
    }
    for (Path node : HostFiles.list(patient.host("/dev"), "{davinci*,hisi_hdc,devmm_svm}")) {
      if (Stat.of(node).filter(Stat::isFolder).isPresent()) {
        out.problem(
            node + " is a folder, as a mount leaves one when the device is not there yet.",
            "Remove it, and reboot so that the driver makes the node.");
      }
    }
    out.otherwiseOk(
        driver.scan().chips().isEmpty()
            ? MANAGER
                + " is there. Which others are needed depends on the chips, which are not known."
            : "Each chip's node and the shared ones are there.");
  }
}
