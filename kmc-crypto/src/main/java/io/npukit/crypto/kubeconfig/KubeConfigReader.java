package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;

import io.npukit.crypto.Vault;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Reads one context of a plain KubeConfig, in YAML or JSON, and checks it. It runs no program and
 * opens no connection. docs/kubeconfig-forms.md lists the forms and the limits.
 *
 * <p>Immutable and thread-safe.
 */
public final class KubeConfigReader {
  private static final String SUBJECT = "The KubeConfig";

  private final Optional<String> context;
  private final boolean allowInsecure;
  private final boolean keepTokenFile;
  private final InstantSource clock;

  private KubeConfigReader(Builder builder) {
    context = builder.context;
    allowInsecure = builder.allowInsecure;
    keepTokenFile = builder.keepTokenFile;
    clock = builder.clock;
  }

  /** Starts from: the file's current context, a verified server, and an embedded token. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Reads a regular file. Relative paths in it start at its folder.
   *
   * @throws KubeConfigException if it is unreadable, malformed or refused
   */
  public KubeConfig read(Path file) throws KubeConfigException {
    return read(bytesOf(file), folderOf(file));
  }

  /**
   * Reads a stream to its end or past 10 MiB, and leaves it open.
   *
   * @param baseFolder where relative paths start
   * @throws KubeConfigException if it is unreadable, malformed or refused
   */
  public KubeConfig read(InputStream in, Path baseFolder) throws KubeConfigException {
    return read(Input.read(in, SUBJECT), baseFolder);
  }

  KubeConfig read(byte[] bytes, Path baseFolder) throws KubeConfigException {
    if (Vault.isSealed(bytes)) {
      throw invalid("The KubeConfig is already sealed. Give the plain original.");
    }
    if (VendorFiles.isEncrypted(bytes)) {
      throw VendorFiles.refusal(SUBJECT);
    }
    List<String> warnings = new ArrayList<>();
    Selection selection = Selection.of(parse(Input.decode(bytes, SUBJECT)), context, warnings);
    Material material = new Material(baseFolder);
    Cluster cluster = Cluster.read(selection.cluster(), material, allowInsecure, warnings);
    User user = User.read(selection.user(), material, keepTokenFile, warnings);
    warnOfDates(cluster, user, warnings);
    return new KubeConfig(cluster, user, material.files(), warnings);
  }

  static byte[] bytesOf(Path file) throws KubeConfigException {
    return Input.read(file, SUBJECT + " " + file);
  }

  static Path folderOf(Path file) {
    Path absolute = file.toAbsolutePath();
    return Objects.requireNonNullElse(absolute.getParent(), absolute);
  }

  private static Tree parse(String text) throws KubeConfigException {
    if (text.isBlank()) {
      return new Tree.Text(1, "");
    }
    if (!text.stripLeading().startsWith("{")) {
      return YamlParsing.parse(text);
    }
    try {
      return JsonParsing.parse(text);
    } catch (JsonParsing.Malformed notJson) {
      try {
        // YAML's flow style, which kubectl calls KYAML, starts with a brace too.
        return YamlParsing.parse(text);
      } catch (KubeConfigException notYaml) {
        throw invalid(
            notJson.getMessage() + " Nor can it be read as YAML. " + notYaml.getMessage());
      }
    }
  }

  private void warnOfDates(Cluster cluster, User user, List<String> warnings) {
    Instant now = clock.instant();
    for (X509Certificate certificate : user.certificates()) {
      Instant start = certificate.getNotBefore().toInstant();
      if (start.isAfter(now)) {
        warnings.add("A client certificate is not valid until " + start + ". Check the clock.");
      }
      if (hasExpired(certificate, now)) {
        warnings.add(expired("A client certificate", certificate.getNotAfter().toInstant()));
      }
    }
    user.token()
        .flatMap(KubeConfig::expiryOf)
        .filter(now::isAfter)
        .ifPresent(end -> warnings.add(expired("The token", end)));
    if (!cluster.authorities().isEmpty()
        && cluster.authorities().stream().allMatch(authority -> hasExpired(authority, now))) {
      warnings.add("Every certificate authority has expired. Get the cluster's current one.");
    }
  }

  private static boolean hasExpired(X509Certificate certificate, Instant now) {
    return now.isAfter(certificate.getNotAfter().toInstant());
  }

  private static String expired(String what, Instant end) {
    return what + " expired at " + end + ". Get a new one.";
  }

  /** Collects a reader's options. Not thread-safe. */
  public static final class Builder {
    private Optional<String> context = Optional.empty();
    private boolean allowInsecure;
    private boolean keepTokenFile;
    private InstantSource clock = InstantSource.system();

    private Builder() {}

    /** Reads this context in place of the file's {@code current-context}. */
    public Builder context(String name) {
      context = Optional.of(name);
      return this;
    }

    /** Accepts {@code insecure-skip-tls-verify}, with a warning. */
    public Builder allowInsecure(boolean allow) {
      allowInsecure = allow;
      return this;
    }

    /** Keeps {@code tokenFile} as a link to read again. Such a result cannot be sealed. */
    public Builder keepTokenFile(boolean keep) {
      keepTokenFile = keep;
      return this;
    }

    /** Sets the clock for warnings about expiry. */
    public Builder clock(InstantSource source) {
      clock = Objects.requireNonNull(source);
      return this;
    }

    /** Returns the reader. */
    public KubeConfigReader build() {
      return new KubeConfigReader(this);
    }
  }
}
