package io.npukit.kube;

import io.npukit.crypto.Vault;
import io.npukit.crypto.kubeconfig.KubeConfig;
import io.npukit.crypto.kubeconfig.KubeConfigException;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads logins from KubeConfigs. Apart from {@link Sources}, so that a pod need not load it. */
final class KubeConfigs {
  private final KubeConfigStore store;

  KubeConfigs(Path hostRoot, Map<String, String> environment, boolean repairs) {
    Vault.Builder vault = Vault.builder(hostRoot).environment(environment);
    store =
        new KubeConfigStore(
            (repairs ? vault : vault.withoutRepair(badCopy -> {})).build(), hostRoot);
  }

  Login open(Sources.Kind kind, String setting, Path file) throws CredentialException {
    String source = "the file %s from %s".formatted(file, setting);
    try {
      KubeConfig config = store.open(file);
      List<Path> files = new ArrayList<>(config.sourceFiles());
      files.add(file);
      config.tokenFile().ifPresent(files::add);
      return login(kind, source, config, files);
    } catch (KubeConfigException e) {
      throw unusable(source, e);
    }
  }

  Login imported() throws CredentialException {
    String source = "the imported KubeConfig";
    try {
      Optional<KubeConfig> config = store.load();
      if (config.isEmpty()) {
        throw new CredentialException(
            "The imported KubeConfig went away while it was read. Import it again.");
      }
      return login(Sources.Kind.IMPORT, source, config.get(), store.paths());
    } catch (KubeConfigException e) {
      throw unusable(source, e);
    }
  }

  private static Login login(Sources.Kind kind, String source, KubeConfig config, List<Path> files)
      throws CredentialException {
    Optional<Token> token = Optional.empty();
    if (config.tokenFile().isPresent()) {
      token = Optional.of(Token.read(config.tokenFile().get()));
    } else if (config.token().isPresent()) {
      token = Optional.of(Token.of(config.token().get().revealUtf8(), source));
    }
    var endpoint =
        new Endpoint(
            config.server(),
            config.tlsServerName(),
            config.certificateAuthorities(),
            config.insecure(),
            config.clientCertificates(),
            config.clientKey());
    return new Login(kind, source, endpoint, token, config.identity(), List.copyOf(files));
  }

  private static CredentialException unusable(String source, KubeConfigException cause) {
    return new CredentialException(
        "Cannot use %s: %s".formatted(source, cause.getMessage()),
        cause.kind() == KubeConfigException.Kind.VENDOR_FORMAT,
        cause);
  }
}
