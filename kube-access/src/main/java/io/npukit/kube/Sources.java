package io.npukit.kube;

import io.npukit.crypto.kubeconfig.KubeConfigStore;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The places that credentials may come from, and their order. Immutable. */
final class Sources {
  /** In order of precedence. */
  enum Kind {
    FLAG,
    IMPORT,
    VARIABLE,
    SERVICE_ACCOUNT
  }

  /** Who asks. Only the plugin repairs the key store, and an admin never borrows its import. */
  enum Reader {
    PLUGIN,
    INSPECTOR,
    ADMIN
  }

  private final Reader reader;
  private final Path hostRoot;
  private final Optional<Path> flag;
  private final Map<String, String> environment;
  private final ServiceAccount serviceAccount;

  /** The {@code ownRoot} is this process's own {@code /}, which in a pod is not the host's. */
  Sources(Path hostRoot, Path ownRoot, Optional<Path> flag, Map<String, String> environment) {
    this(Reader.PLUGIN, hostRoot, ownRoot, flag, environment);
  }

  Sources(
      Reader reader,
      Path hostRoot,
      Path ownRoot,
      Optional<Path> flag,
      Map<String, String> environment) {
    this.reader = reader;
    this.hostRoot = hostRoot;
    this.flag = flag;
    this.environment = Map.copyOf(environment);
    this.serviceAccount = new ServiceAccount(List.of(hostRoot, ownRoot), this.environment);
  }

  Optional<Login> read() throws CredentialException {
    if (flag.isPresent()) {
      return Optional.of(kubeConfigs().open(Kind.FLAG, "-kubeConfig", flag.get()));
    }
    if (hasImport()) {
      return Optional.of(kubeConfigs().imported());
    }
    List<String> named =
        Arrays.stream(environment.getOrDefault("KUBECONFIG", "").split(":", -1))
            .filter(path -> !path.isBlank())
            .distinct()
            .toList();
    if (named.size() > 1) {
      throw new CredentialException(
          "KUBECONFIG names %d files. They are not merged, because a change to any one could switch"
                  .formatted(named.size())
              + " the identity unnoticed. Name one file; `kubectl config view --flatten --minify`"
              + " writes it.");
    }
    if (named.size() == 1) {
      return Optional.of(kubeConfigs().open(Kind.VARIABLE, "KUBECONFIG", Path.of(named.get(0))));
    }
    if (reader == Reader.ADMIN && !environment.getOrDefault("HOME", "").isEmpty()) {
      Path usual = Path.of(environment.getOrDefault("HOME", ""), ".kube", "config");
      if (!CredentialFiles.isAbsent(usual)) {
        return Optional.of(kubeConfigs().open(Kind.VARIABLE, "HOME", usual));
      }
    }
    return serviceAccount.read();
  }

  /** Returns a value that changes when reading might give something else. Only stats files. */
  List<Object> fingerprint(Login inUse) {
    return List.of(hasImport(), inUse.files().stream().map(CredentialFiles::stamp).toList());
  }

  Optional<String> podNamespace() {
    return serviceAccount.namespace();
  }

  private boolean hasImport() {
    return reader != Reader.ADMIN && KubeConfigStore.hasImport(hostRoot);
  }

  private KubeConfigs kubeConfigs() {
    return new KubeConfigs(hostRoot, environment, reader == Reader.PLUGIN);
  }
}
