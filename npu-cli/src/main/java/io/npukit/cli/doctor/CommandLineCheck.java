package io.npukit.cli.doctor;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.plugin.flags.CommandLine;
import io.npukit.plugin.flags.Outcome;
import io.npukit.plugin.flags.PlacementPolicy;
import io.npukit.plugin.flags.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Says what becomes of the vendor's flags here. */
final class CommandLineCheck {
  private CommandLineCheck() {}

  static void run(Patient patient, Findings out) throws IOException {
    if (patient.line().isEmpty()) {
      out.note(
          "None was given, so the checks assume the default flags. Give the plugin's after --.");
      return;
    }
    List<String> flags = patient.line().get().flags();
    Outcome outcome = CommandLine.parse(flags, SimulatedDriver.machines());
    if (outcome instanceof Outcome.Invalid invalid) {
      invalid
          .problems()
          .forEach(
              problem ->
                  out.explained(
                      Level.PROBLEM,
                      problem,
                      "Correct or remove it; `device-plugin -h` lists the flags."));
    } else if (outcome instanceof Outcome.Run run) {
      out.ok("The plugin accepts these flags.");
      run.notes().forEach(out::note);
    } else {
      out.warning(
          "With these flags the plugin only prints a text and exits.", "Remove -h and -version.");
    }
    if (flags.stream().anyMatch(flag -> flag.contains("$"))) {
      out.warning(
          "The line has a $, and the doctor expands no variables.",
          "Give it with their values filled in.");
    }
    Path root = patient.settings().hostRoot();
    if (Stat.of(root).filter(Stat::isFolder).isEmpty()) {
      out.problem(
          "The line's -hostRoot, "
              + root
              + ", is no folder here, so the checks find nothing in it.",
          "If it is a mount of the plugin's pod, run the doctor there, or put -hostRoot=/ before the --.");
    }
    differences(patient.settings(), out);
  }

  private static void differences(Settings settings, Findings out) {
    if (settings.features().hotReset()) {
      out.note(
          "-hotReset=0 and -hotReset=2 mean the same here: a faulty chip is reset once its whole group is idle.");
    }
    if (settings.features().replicas() > 1) {
      out.note("-shareDevCount acts on 310P and 310B; other chips are served whole.");
    }
    if (settings.holdsRecovered()) {
      out.note(
          "-autoStowing=false holds recovered chips on every product, until an admin releases them.");
    }
    if (settings.volcano() && !settings.podUidAsServerId()) {
      out.note(
          "A pod's server_id in the rank table is the node's IP, as in the vendor's v3.0. For v7.3's, add -serverId=podUID.");
    }
    if (!settings.volcano() && !settings.dra() && settings.placement() == PlacementPolicy.COMPACT) {
      out.note(
          "The plugin steers the kubelet to chips that can talk to each other, so a pod may get other chips than before.");
    }
    out.note(
        "A failed start exits with status 1, where the vendor's plugin exits with 0. A systemd unit needs Restart=always for `npukit pause`.");
  }
}
