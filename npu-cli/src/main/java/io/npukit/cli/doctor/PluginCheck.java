package io.npukit.cli.doctor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.command.control.Status;
import io.npukit.plugin.Preview;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Checks our running plugin, and the files without which it does not start. */
final class PluginCheck {
  private PluginCheck() {}

  static void run(Patient patient, PluginFacts plugin, Findings out) throws IOException {
    if (plugin.status().isPresent()) {
      judge(plugin.status().get(), out);
    } else if (plugin.trouble().isPresent()) {
      out.problem(
          "Cannot ask the plugin in %s: %s"
              .formatted(patient.settings().stateDir(), plugin.trouble().get()),
          "Run the doctor as root or as the plugin's user. If the plugin hangs, read its log and restart it.");
    } else {
      out.note(
          "No npukit plugin runs with the state folder " + patient.settings().stateDir() + ".");
    }
    try {
      Preview.names(patient.settings().hostRoot());
    } catch (IOException e) {
      out.explained(Level.PROBLEM, e.getMessage(), "Correct the file, or remove it.");
    }
    if (!patient.settings().observeOnly()) {
      patient
          .user()
          .cannotWriteIn(patient.settings().stateDir())
          .ifPresent(
              why ->
                  out.problem(
                      "The plugin could not keep its state. " + why,
                      "Run it as root, or name a writable folder with -stateDir."));
    }
    Path log = patient.settings().log().file().toAbsolutePath();
    Optional<String> noLog = patient.user().cannotWriteIn(requireNonNull(log.getParent()));
    if (noLog.isEmpty()
        && Stat.of(log, NOFOLLOW_LINKS).filter(stat -> !stat.isFile()).isPresent()) {
      noLog = Optional.of(log + " is not a regular file.");
    }
    noLog.ifPresent(
        why ->
            out.problem(
                "The plugin could not write its log. " + why,
                "Correct that, or name another file with -logFile."));
  }

  private static void judge(Status status, Findings out) {
    Status.Plugin plugin = status.plugin();
    String name = "The plugin (%s, PID %d)".formatted(plugin.version(), plugin.pid());
    if (plugin.phase() != Status.Phase.RUNNING) {
      out.warning(
          name + " is " + plugin.phase().name().toLowerCase(Locale.ROOT) + ", and offers no chips.",
          "Run `npukit resume` once the driver is upgraded.");
    } else if (plugin.problem().isEmpty()) {
      out.ok(name + " is ready.");
    } else {
      boolean idle = Set.of("starting", "no-npus").contains(status.driver().condition());
      out.explained(
          Level.problemIf(!idle), name + " is not ready: " + plugin.problem(), "Read its log.");
    }
    status.chips().stream()
        .filter(chip -> !chip.isAvailable() && !chip.availability().equals("unlisted"))
        .forEach(
            chip ->
                out.warning(
                    "Chip %d is %s: %s.".formatted(chip.id(), chip.availability(), chip.reason()),
                    "`npukit status` says what happens next."));
    status
        .policyProblems()
        .forEach(
            problem ->
                out.explained(Level.WARNING, "Fault policy: " + problem, "Correct that edit."));
  }
}
