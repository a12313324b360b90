package io.npukit.cli.doctor;

import io.npukit.cli.doctor.DriverFacts.Result;
import io.npukit.dcmi.DriverException;
import io.npukit.node.StoredPause;
import io.npukit.plugin.flags.Settings;
import io.npukit.plugin.process.Accounts;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

/** Finds the library without loading it, and has it loaded unless the node is paused. */
final class DriverSearch {
  private DriverSearch() {}

  static DriverFacts run(Patient patient, PluginFacts plugin, Function<Patient, DriverFacts> load) {
    String library = "";
    try {
      Settings settings = patient.settings();
      if (settings.simulate().isEmpty()) {
        library =
            Accounts.trusting(settings.trustOwner(), settings.hostRoot(), settings.driverRoot())
                .libraryPath(patient.variable("LD_LIBRARY_PATH"))
                .locate()
                .toString();
      }
    } catch (IOException e) {
      return DriverFacts.without(Result.UNTRUSTED, "", e.getMessage());
    } catch (DriverException e) {
      return DriverFacts.without(
          e.kind() == DriverException.Kind.NOT_FOUND ? Result.NOT_FOUND : Result.UNTRUSTED,
          "",
          e.getMessage());
    }
    Optional<String> pause = pause(patient, plugin);
    DriverFacts found =
        pause.isPresent()
            ? DriverFacts.without(Result.NOT_LOADED, "", pause.get())
            : load.apply(patient);
    return new DriverFacts(found.result(), library, found.detail(), found.scan());
  }

  /** A process that has the driver open makes its upgrade fail, so doubt counts as a pause. */
  private static Optional<String> pause(Patient patient, PluginFacts plugin) {
    try {
      boolean paused =
          plugin.status().isPresent()
              ? plugin.isPaused()
              : new StoredPause(patient.settings().stateDir()).isSet();
      return Optional.of(
              "The node is paused, so the driver was not loaded. Run the doctor again after `npukit resume`.")
          .filter(text -> paused);
    } catch (IOException e) {
      return Optional.of(
          "The node may be paused, so the driver was not loaded. "
              + e.getMessage()
              + " Run as root; the plugin's next start sets a damaged file aside.");
    }
  }
}
