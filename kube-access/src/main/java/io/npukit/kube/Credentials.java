package io.npukit.kube;

import java.nio.file.Path;
import java.time.Instant;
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

  /**
   * Like {@link #find(Path, Optional, Map)}, but neither this nor a client repairs the key store.
   *
   * @throws CredentialException if the source that decides cannot be used
   */
  public static Optional<Credentials> inspect(
      Path hostRoot, Optional<Path> kubeConfigFlag, Map<String, String> environment)
      throws CredentialException {
    return find(
        new Sources(Sources.Reader.INSPECTOR, hostRoot, Path.of("/"), kubeConfigFlag, environment));
  }

  /**
   * Reads a person's credentials: the flag's file, the file in {@code KUBECONFIG}, {@code
   * $HOME/.kube/config}, or the pod's ServiceAccount. Never the plugin's import.
   *
   * @throws CredentialException if the source that decides cannot be used
   */
  public static Optional<Credentials> ofAdmin(
      Optional<Path> kubeConfigFlag, Map<String, String> environment) throws CredentialException {
    return find(
        new Sources(Sources.Reader.ADMIN, Path.of("/"), Path.of("/"), kubeConfigFlag, environment));
  }

  static Optional<Credentials> find(Sources sources) throws CredentialException {
    return sources.read().map(login -> new Credentials(sources, login));
  }

  /** Returns the source, the server and the identity in one line, with no secret. */
  public String describe() {
    return login.toString();
  }

  /** Returns cause and remedy if a certificate or token has expired. */
  public Optional<String> expiredAt(Instant now) {
    return login.expiredAt(now);
  }

  /** Returns cause and remedy if one is so near its end that a client would warn of it. */
  public Optional<String> expiringAt(Instant now) {
    return login.validities().stream()
        // Without a start, a token's life is taken to be long, which gives the longest notice.
        .filter(validity -> validity.needsWarning(Instant.EPOCH, now))
        .findFirst()
        .map(validity -> login.expiryMessage(validity, now));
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
