package io.npukit.cli.doctor;

import static java.util.Objects.requireNonNull;

import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.cli.doctor.Finding.Level;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.SocketProbe;
import io.npukit.plugin.flags.Settings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Checks the kubelet's folder and sockets. It connects, and sends nothing. */
final class KubeletCheck {
  private static final String NO_SOCKET = "The plugin could not create its socket. ";
  private static final String MAKE_WRITABLE =
      "Run it as root or with CAP_DAC_OVERRIDE, and mount the folder writable.";

  private KubeletCheck() {}

  static void run(Patient patient, Findings out) throws IOException {
    Settings settings = patient.settings();
    KubeletPaths paths = patient.kubelet();
    Path folder = paths.devicePlugins();
    if (settings.dra()) {
      draFolders(patient, out);
    } else {
      pluginFolder(patient, folder, out);
    }
    boolean essential = settings.volcano() || settings.dra() || settings.features().hotReset();
    silence(paths.podResourcesSocket())
        .ifPresent(
            why ->
                out.add(
                    Level.problemIf(essential),
                    why
                        + (essential
                            ? " This mode needs it to tell which pod has which chip."
                            : " Without it `npukit status` cannot name the pods."),
                    "Mount the folder pod-resources of the kubelet's --root-dir at /var/lib/kubelet/pod-resources."));
    if (Stat.of(folder).filter(Stat::isWritableByAll).isPresent()) {
      out.warning(
          "Every user may write in " + folder + ", and so pose as a plugin.",
          "Run: chmod o-w " + ShellWords.quote(folder));
    }
    out.otherwiseOk(
        "The kubelet listens for plugins and for pod resources, and its folder can be used.");
  }

  private static void pluginFolder(Patient patient, Path folder, Findings out) throws IOException {
    silence(folder.resolve("kubelet.sock"))
        .ifPresent(
            why ->
                out.problem(
                    why,
                    "Start the kubelet, and run as root. In a pod, mount the folder /var/lib/kubelet/device-plugins."));
    if (!patient.settings().observeOnly()) {
      patient
          .user()
          .cannotWriteIn(folder)
          .ifPresent(why -> out.problem(NO_SOCKET + why, MAKE_WRITABLE));
    }
  }

  private static void draFolders(Patient patient, Findings out) throws IOException {
    Path registry = patient.kubelet().pluginRegistry();
    if (Stat.of(registry).isEmpty()) {
      out.problem(
          registry + " is missing, so the kubelet cannot find the DRA driver.",
          "Start the kubelet. In a pod, mount the folder plugins_registry of its --root-dir there.");
    }
    Path own = requireNonNull(patient.kubelet().draSocket(ClaimNames.DRIVER).getParent());
    for (Path folder : List.of(registry, own)) {
      patient
          .user()
          .cannotWriteIn(folder)
          .ifPresent(why -> out.problem(NO_SOCKET + why, MAKE_WRITABLE));
    }
  }

  private static Optional<String> silence(Path socket) {
    try {
      if (Stat.of(socket).isEmpty()) {
        return Optional.of(socket + " is missing.");
      }
      return SocketProbe.hasListener(socket)
          ? Optional.empty()
          : Optional.of("Nothing listens on " + socket + ".");
    } catch (AccessDeniedException e) {
      return Optional.of("This user may not reach " + socket + ".");
    } catch (IOException e) {
      return Optional.of("Cannot connect to " + socket + ": " + HostFiles.explain(e));
    }
  }
}
