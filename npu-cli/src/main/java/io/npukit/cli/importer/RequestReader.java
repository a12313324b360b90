package io.npukit.cli.importer;

import static io.npukit.cli.importer.ImporterFlags.ALGORITHM;
import static io.npukit.cli.importer.ImporterFlags.ALLOW_INSECURE;
import static io.npukit.cli.importer.ImporterFlags.COMPONENT;
import static io.npukit.cli.importer.ImporterFlags.CONTEXT;
import static io.npukit.cli.importer.ImporterFlags.HOST_ROOT;
import static io.npukit.cli.importer.ImporterFlags.KEEP;
import static io.npukit.cli.importer.ImporterFlags.KUBE_CONFIG;
import static io.npukit.cli.importer.ImporterFlags.LOG_FILE;
import static io.npukit.cli.importer.ImporterFlags.ROOT_KEY_CREDENTIAL;
import static io.npukit.cli.importer.ImporterFlags.ROOT_KEY_FILE;
import static io.npukit.cli.importer.ImporterFlags.SHOW;
import static io.npukit.cli.importer.ImporterFlags.UPDATE_MASTER_KEY;
import static io.npukit.cli.importer.ImporterFlags.UPDATE_ROOT_KEY;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagValues;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns flags into a request, which counts only if no problem was recorded. Opens no file. */
final class RequestReader {
  private static final Map<String, String> OTHER_COMPONENTS =
      Map.of(
          "ne", "npu-exporter",
          "hc", "hccl-controller",
          "nd", "noded",
          "rc", "resilience-controller");

  private final FlagValues values;

  RequestReader(FlagValues values) {
    this.values = values;
  }

  Request read() {
    refuseWhatIsNotOurs();
    Request.Action action = action();
    Path hostRoot = path(HOST_ROOT).orElse(Path.of("/")).normalize();
    Optional<Path> logFile = values.givenLogFile(LOG_FILE);
    // The service's user may look at the import, but cannot write root's log.
    if (logFile.isEmpty() && !(action instanceof Request.Show)) {
      logFile = Optional.of(LOG_FILE.defaultUnder(hostRoot));
    }
    if (values.isGiven(ROOT_KEY_FILE) && values.isGiven(ROOT_KEY_CREDENTIAL)) {
      values.reject(ROOT_KEY_CREDENTIAL, "cannot go with -rootKeyFile. Give one root key.");
    }
    Request request =
        new Request(
            action, hostRoot, path(ROOT_KEY_FILE), name(ROOT_KEY_CREDENTIAL), logFile, warnings());
    if (logFile.filter(file -> file.startsWith(hostRoot.resolve("etc/mindx-dl"))).isPresent()) {
      values.reject(LOG_FILE, "lies among the key stores. Choose another directory.");
    }
    return request;
  }

  private void refuseWhatIsNotOurs() {
    String component = values.text(COMPONENT);
    String other = OTHER_COMPONENTS.get(component);
    if (other != null) {
      values.reject(
          COMPONENT,
          "is the vendor's "
              + other
              + ", which cannot read npukit's format. Use the vendor's importer for it,"
              + " or -cpt=dp for the device plugin.");
    } else {
      values.choice(COMPONENT, List.of("dp"));
    }
    for (Flag flag : ImporterFlags.UNSUPPORTED) {
      if (!values.text(flag).isEmpty()) {
        values.reject(
            flag,
            "imports "
                + flag.usage()
                + " for the vendor's exporter, which is not supported. Remove the flag.");
      }
    }
  }

  private Request.Action action() {
    boolean rootKey = values.bool(UPDATE_ROOT_KEY);
    boolean masterKey = values.bool(UPDATE_MASTER_KEY);
    if (!values.text(KUBE_CONFIG).isEmpty()) {
      refuseBeside("-kubeConfig", UPDATE_MASTER_KEY, UPDATE_ROOT_KEY, SHOW);
      return new Request.Import(
          values.text(KUBE_CONFIG).equals("-") ? Optional.empty() : path(KUBE_CONFIG),
          values.bool(KEEP),
          name(CONTEXT),
          values.bool(ALLOW_INSECURE));
    }
    for (Flag flag : List.of(CONTEXT, ALLOW_INSECURE)) {
      if (values.isGiven(flag)) {
        values.reject(flag, "applies only to an import. Add -kubeConfig, or remove the flag.");
      }
    }
    if (values.bool(SHOW)) {
      refuseBeside("-show", UPDATE_MASTER_KEY, UPDATE_ROOT_KEY);
      return new Request.Show();
    }
    if (!rootKey && !masterKey && values.problems().isEmpty()) {
      values.reject(
          KUBE_CONFIG,
          "leaves nothing to do. Name a file, or give -show, -updateMk or -updateRk."
              + " Run with -h for help.");
    }
    return new Request.Rotate(rootKey);
  }

  private void refuseBeside(String chosen, Flag... others) {
    for (Flag flag : others) {
      if (values.bool(flag)) {
        values.reject(flag, "cannot go with " + chosen + ". Run the two one after the other.");
      }
    }
  }

  private List<String> warnings() {
    return values.anyNumber(ALGORITHM) == 9
        ? List.of()
        : List.of(
            ALGORITHM.with(values.text(ALGORITHM)) + " is not offered. Using 9, AES-256-GCM.");
  }

  /** Not normalized: after a link to a directory, .. does not undo the step. */
  private Optional<Path> path(Flag flag) {
    return values.givenPath(flag).map(Path::toAbsolutePath);
  }

  private Optional<String> name(Flag flag) {
    if (values.isGiven(flag) && values.text(flag).isEmpty()) {
      values.reject(flag, "is empty. Give a name, or leave the flag out.");
    }
    return Optional.of(values.text(flag)).filter(text -> !text.isEmpty());
  }
}
