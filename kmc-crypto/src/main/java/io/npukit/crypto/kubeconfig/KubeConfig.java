package io.npukit.crypto.kubeconfig;

import io.npukit.crypto.Secret;
import java.net.URI;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One checked context of a KubeConfig, with the content of the files that it referred to. It has a
 * client certificate with its key, a token, or both.
 *
 * <p>Immutable. Two are equal if they reach the same server with the same trust and credentials;
 * {@link #sourceFiles} and {@link #warnings} do not count. {@link #toString} shows no secret.
 */
public final class KubeConfig {
  private static final int MAX_NAME_LENGTH = 300;

  private final Cluster cluster;
  private final User user;
  private final List<Path> sourceFiles;
  private final List<String> warnings;

  KubeConfig(Cluster cluster, User user, List<Path> sourceFiles, List<String> warnings) {
    this.cluster = cluster;
    this.user = user;
    this.sourceFiles = List.copyOf(sourceFiles);
    this.warnings = List.copyOf(warnings);
  }

  /** Returns the HTTPS address. It may have a path, and never ends in a slash. */
  public URI server() {
    return cluster.server();
  }

  /** Returns the name to ask for and to verify, in place of the server's host. */
  public Optional<String> tlsServerName() {
    return cluster.tlsServerName();
  }

  /** Returns the authorities to trust. If there are none, Java's default ones apply. */
  public List<X509Certificate> certificateAuthorities() {
    return cluster.authorities();
  }

  /** Returns whether the server's certificate goes unverified. */
  public boolean insecure() {
    return cluster.insecure();
  }

  /** Returns the client's certificate and then its issuers, or nothing. */
  public List<X509Certificate> clientCertificates() {
    return user.certificates();
  }

  /** Returns the key of the first client certificate, as a key of the JDK's own providers. */
  public Optional<PrivateKey> clientKey() {
    return user.key();
  }

  /** Returns the bearer token. With a {@link #tokenFile}, it is what that held when it was read. */
  public Optional<Secret> token() {
    return user.token();
  }

  /** Returns the file to read the token from again, if the reader was told to keep that link. */
  public Optional<Path> tokenFile() {
    return user.tokenFile();
  }

  /** Describes whom the credentials claim to be, on one line and with no secret. */
  public String identity() {
    List<String> parts = new ArrayList<>();
    if (!user.certificates().isEmpty()) {
      String subject = user.certificates().get(0).getSubjectX500Principal().getName();
      parts.add("certificate of " + printable(subject));
    }
    token()
        .map(Claims::of)
        .map(claims -> claims.subject().map(name -> "token of " + printable(name)).orElse("token"))
        .ifPresent(parts::add);
    return String.join(" and ", parts);
  }

  /** Returns when the first of the client certificates and the token expires, if any says. */
  public Optional<Instant> expiry() {
    return Stream.concat(
            user.certificates().stream().map(certificate -> certificate.getNotAfter().toInstant()),
            token().flatMap(KubeConfig::expiryOf).stream())
        .min(Comparator.naturalOrder());
  }

  /** Returns the unverified {@code exp} of a JWT, and nothing for any other token. */
  static Optional<Instant> expiryOf(Secret token) {
    return Claims.of(token).expiry();
  }

  /** Returns the absolute paths of the files that this context referred to. */
  public List<Path> sourceFiles() {
    return sourceFiles;
  }

  /** Returns sentences for the administrator, with no secret. */
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KubeConfig that
        && cluster.equals(that.cluster)
        && user.equals(that.user);
  }

  @Override
  public int hashCode() {
    return Objects.hash(cluster, user.certificates());
  }

  @Override
  public String toString() {
    return "KubeConfig[" + server() + ", " + identity() + "]";
  }

  private static String printable(String name) {
    String start = name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH));
    return start.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
  }
}
