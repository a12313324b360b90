package io.npukit.kube;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where the API server is and who we are to it, as found at one moment. Immutable. */
public final class Credentials {
  private final Sources sources;
  private final Login login;
  private final Optional<String> podNamespace;

  private Credentials(Sources sources, Login login) {
    this.sources = sources;
    this.login = login;
    this.podNamespace = sources.podNamespace();
  }

  /**
   * Reads the first source that exists: the flag's file, the imported KubeConfig, the file in
   * {@code KUBECONFIG}, the pod's ServiceAccount. Uses no network.
   *
   * @param hostRoot where the host's {@code /} is; the imported KubeConfig is under it
   * @param kubeConfigFlag a plain or sealed KubeConfig; like {@code KUBECONFIG}, taken as it is
   * @return empty if there is no source
   * @throws CredentialException if that source is damaged, the vendor's, or named but missing; the
   *     next source is never tried
   */
  public static Optional<Credentials> find(
      Path hostRoot, Optional<Path> kubeConfigFlag, Map<String, String> environment)
      throws CredentialException {
    return find(new Sources(hostRoot, Path.of("/"), kubeConfigFlag, environment));
  }

  static Optional<Credentials> find(Sources sources) throws CredentialException {
    return sources.read().map(login -> new Credentials(sources, login));
  }

  /** Returns the source, the server and the identity in one line, with no secret. */
  public String describe() {
    return login.toString();
  }

  /** Returns the namespace of the pod that we run in, if its ServiceAccount is mounted. */
  public Optional<String> podNamespace() {
    return podNamespace;
  }

  @Override
  public String toString() {
    return describe();
  }

  Sources sources() {
    return sources;
  }

  Login login() {
    return login;
  }
}
