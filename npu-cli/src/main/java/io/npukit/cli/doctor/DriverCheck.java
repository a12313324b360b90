package io.npukit.cli.doctor;

import io.npukit.cli.doctor.DriverFacts.Result;
import io.npukit.cli.doctor.Finding.Level;
import io.npukit.node.Inspection;

/** Judges the library's trust chain, and what the driver answered. */
final class DriverCheck {
  static final String INVESTIGATE =
      "Check it with `npu-smi info` and `dmesg`; a wedged driver takes a reboot.";

  private DriverCheck() {}

  static void library(Patient patient, DriverFacts facts, Findings out) {
    if (facts.result() == Result.UNTRUSTED) {
      out.add(
          Level.PROBLEM,
          facts.detail(),
          "Correct what is named. For work without root, -trustOwner accepts one more owner.");
    } else if (patient.settings().simulate().isPresent()) {
      out.warning(
          "With -simulate the plugin serves made-up chips, and loads no library.",
          "Remove the flag on a node with NPUs.");
    } else if (facts.library().isEmpty()) {
      out.note("There is no libdcmi.so to check.");
    } else {
      out.ok("Only trusted owners can change " + facts.library() + " or the way to it.");
    }
  }

  static void driver(Patient patient, DriverFacts facts, Findings out) {
    if (facts.showsNoNpus(patient)) {
      out.warning(
          "This node has no Ascend NPUs: no /dev/davinci node, no Ascend PCI device, and "
              + (facts.result() == Result.NOT_FOUND
                  ? "no libdcmi.so."
                  : "the driver lists no chip."),
          "The plugin idles here. If the node should have NPUs, check `lspci -d 19e5:` and -hostRoot.");
      return;
    }
    String sign = Inspection.signOfNpus(patient.node()).orElse("cards");
    switch (facts.result()) {
      case NOT_LOADED -> out.explained(Level.WARNING, facts.detail(), "");
      case UNTRUSTED -> out.note("Not loaded, since the library check failed.");
      case NOT_FOUND ->
          out.explained(
              Level.PROBLEM,
              "This node has " + sign + ", but no driver. " + facts.detail(),
              INVESTIGATE);
      case BROKEN -> out.explained(Level.PROBLEM, facts.detail(), INVESTIGATE);
      case SCANNED -> scan(facts.scan(), sign, out);
    }
  }

  private static void scan(DriverFacts.Scan scan, String sign, Findings out) {
    if (scan.chips().isEmpty()) {
      out.problem(
          "This node has " + sign + ", but the driver lists no chip.",
          "Run as root, in a pod privileged. " + INVESTIGATE);
    } else if (scan.product().isEmpty()) {
      out.problem(
          "The chips " + scan.chips() + " are of no family that this version knows.",
          "Use a newer npukit, or the vendor's plugin.");
    } else {
      out.ok(
          "The driver%s works: %s, chips %s."
              .formatted(
                  scan.version().isEmpty() ? "" : " " + scan.version(),
                  scan.product(),
                  scan.chips()));
    }
    scan.gaps()
        .forEach(
            gap ->
                out.warning(
                    gap, "Wait if the card is booting. Otherwise check it with `npu-smi info`."));
    scan.alarms()
        .forEach(alarm -> out.warning(alarm, "See `npukit status`, or `npu-smi info -t health`."));
  }
}
