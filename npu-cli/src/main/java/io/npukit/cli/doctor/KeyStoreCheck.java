package io.npukit.cli.doctor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.crypto.Vault;
import io.npukit.crypto.VaultException;
import io.npukit.crypto.kubeconfig.KubeConfig;
import io.npukit.crypto.kubeconfig.KubeConfigException;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Checks the key store and the imported KubeConfig, and repairs neither. */
final class KeyStoreCheck {
  private KeyStoreCheck() {}

  static void run(Patient patient, Findings out) throws IOException {
    Path root = patient.settings().hostRoot();
    Set<String> badCopies = new TreeSet<>();
    Vault vault =
        Vault.builder(root)
            .environment(patient.environment())
            .withoutRepair(badCopies::add)
            .build();
    KubeConfigStore store = new KubeConfigStore(vault, root);
    boolean applies = patient.settings().kubeConfig().isEmpty();
    try {
      Optional<KubeConfig> config = store.load();
      if (config.isPresent()) {
        out.ok(
            "The imported KubeConfig opens."
                + config
                    .get()
                    .expiry()
                    .map(end -> " Its credentials end at " + end + ".")
                    .orElse(""));
        config
            .get()
            .warnings()
            .forEach(
                warning -> out.explained(Level.WARNING, warning, "Import another KubeConfig."));
        if (!store.vendorFiles().isEmpty()) {
          out.note("The vendor's import is there too. It is not used, and lets you go back.");
        }
      } else {
        keysAlone(vault, out);
      }
    } catch (KubeConfigException e) {
      // A standalone plugin starts in spite of the vendor's import, but not of a damaged one.
      boolean stopsTheStart =
          applies && (patient.needsApi() || e.kind() != KubeConfigException.Kind.VENDOR_FORMAT);
      out.explained(
          Level.problemIf(stopsTheStart),
          e.getMessage(),
          "Import the KubeConfig again with cert-importer.");
    }
    badCopies.forEach(
        copy ->
            out.warning(
                copy + ", so only the other copy is usable.",
                "The plugin's next start repairs it, if it may write there. So does a new import."));
    modes(Stream.concat(vault.keyStorePaths().stream(), store.paths().stream()).toList(), out);
  }

  private static void keysAlone(Vault vault, Findings out) {
    try {
      vault.describe();
      out.ok("The key store opens. No KubeConfig is imported.");
    } catch (VaultException e) {
      if (e.kind() == VaultException.Kind.NO_STORE) {
        out.note("There is no key store. Only an imported KubeConfig needs one.");
      } else {
        out.explained(Level.WARNING, e.getMessage(), "Move it aside before the next import.");
      }
    }
  }

  private static void modes(List<Path> files, Findings out) throws IOException {
    Map<Path, Stat> seen = new TreeMap<>();
    for (Path file : files) {
      Path folder = requireNonNull(file.getParent());
      Optional<Stat> stat = Stat.of(file, NOFOLLOW_LINKS).filter(Stat::isFile);
      if (stat.isPresent()) {
        seen.put(file, stat.get());
        seen.put(folder, Stat.of(folder).orElseThrow());
      }
    }
    judge(seen, out);
  }

  static void judge(Map<Path, Stat> seen, Findings out) {
    seen.forEach(
        (path, stat) -> {
          if (stat.isOpenToOthers()) {
            out.add(
                Level.problemIf(stat.isFile()),
                "%s is open to other users (%s).".formatted(path, stat.describe()),
                stat.isFile()
                    ? "Run `chmod 400 "
                        + ShellWords.quote(path)
                        + "`, and replace the credentials if others may have read it."
                    : "Run: chmod 700 " + ShellWords.quote(path));
          }
        });
    Set<Integer> owners = new TreeSet<>(seen.values().stream().map(Stat::uid).toList());
    if (owners.size() > 1) {
      out.warning(
          "The key store and the sealed files belong to different users, "
              + owners
              + ", so only root can open them.",
          "Run cert-importer again as root, which gives them all to hwMindX.");
    }
  }
}
