package io.npukit.crypto.kubeconfig;

import io.npukit.crypto.SealedFile;
import io.npukit.crypto.Secret;
import io.npukit.crypto.Vault;
import io.npukit.crypto.VaultException;
import io.npukit.crypto.kubeconfig.KubeConfigException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;

/**
 * The device plugin's imported KubeConfig, sealed under {@code /etc/mindx-dl/device-plugin}.
 *
 * <p>Thread-safe and safe across processes, as its {@link Vault} is.
 */
public final class KubeConfigStore {
  private static final SealedFile FILE = new SealedFile("device-plugin", "kubeconfig");

  private final Vault vault;
  private final Path hostRoot;

  /** Does no I/O. The vault must have the same {@code hostRoot}. */
  public KubeConfigStore(Vault vault, Path hostRoot) {
    this.vault = vault;
    this.hostRoot = hostRoot;
  }

  /**
   * Replaces the import. It proves that the sealed form opens to an equal KubeConfig, both before
   * it replaces anything and afterwards.
   *
   * @throws KubeConfigException if that fails, and then the earlier import is kept; or if a
   *     simultaneous import replaced this one at once
   */
  public void save(KubeConfig config) throws KubeConfigException {
    if (config.tokenFile().isPresent()) {
      throw KubeConfigException.invalid(
          "A sealed KubeConfig cannot refer to a tokenFile. Read it without keeping that link.");
    }
    Secret content = KubeConfigJson.write(config);
    try {
      if (!parse(vault.open(FILE.purpose(), vault.seal(FILE.purpose(), content))).equals(config)) {
        throw new KubeConfigException(
            Kind.STORE, "The KubeConfig would change by sealing, so it was not imported.");
      }
      if (!replace(content).equals(Optional.of(content))) {
        throw new KubeConfigException(
            Kind.STORE,
            "Another import replaced this one at the same moment. Import again if this one"
                + " should hold.");
      }
    } catch (VaultException e) {
      throw new KubeConfigException(e);
    }
  }

  /** Returns what the store holds afterwards. */
  private Optional<Secret> replace(Secret content) throws VaultException {
    Optional<Secret> earlier = intactContent();
    vault.store(FILE, content);
    try {
      return vault.load(FILE);
    } catch (VaultException e) {
      // The vault undoes a write that fails, but this one succeeded and does not open.
      if (earlier.isPresent()) {
        try {
          vault.store(FILE, earlier.get());
        } catch (VaultException alsoFailed) {
          e.addSuppressed(alsoFailed);
        }
      }
      throw e;
    }
  }

  /** A damaged import must not stand in the way of the new one that cures it. */
  private Optional<Secret> intactContent() {
    try {
      return vault.load(FILE);
    } catch (VaultException e) {
      return Optional.empty();
    }
  }

  /**
   * Opens the import, or returns nothing if there is none.
   *
   * @throws KubeConfigException if it does not open, or if only the vendor's import is there
   */
  public Optional<KubeConfig> load() throws KubeConfigException {
    try {
      Optional<Secret> content = vault.load(FILE);
      if (content.isPresent()) {
        return Optional.of(parse(content.get()));
      }
    } catch (VaultException e) {
      throw new KubeConfigException(e);
    }
    for (Path file : VendorFiles.paths(hostRoot)) {
      Presence presence = Presence.of(file);
      if (presence == Presence.PRESENT) {
        throw VendorFiles.refusal(file.toString());
      }
      if (presence == Presence.UNKNOWN) {
        throw new KubeConfigException(
            Kind.STORE,
            "Cannot tell whether " + file + " exists. Check its folders' owner and mode.");
      }
    }
    return Optional.empty();
  }

  /**
   * Reads a sealed or a plain KubeConfig from anywhere. A plain one keeps its {@code tokenFile} as
   * a link, and must verify its server.
   *
   * @throws KubeConfigException if it does not open or is refused
   */
  public KubeConfig open(Path file) throws KubeConfigException {
    byte[] bytes = KubeConfigReader.bytesOf(file);
    if (Vault.isSealed(bytes)) {
      try {
        return parse(vault.open(FILE.purpose(), bytes));
      } catch (VaultException e) {
        throw new KubeConfigException(e);
      }
    }
    if (VendorFiles.hasVendorName(file)) {
      throw VendorFiles.refusal(file.toString());
    }
    return KubeConfigReader.builder()
        .keepTokenFile(true)
        .build()
        .read(bytes, KubeConfigReader.folderOf(file));
  }

  /** Returns where the sealed copy and its backup are, or would be. */
  public List<Path> paths() {
    return vault.paths(FILE);
  }

  /** Returns those files of the vendor's import that exist. They are never changed. */
  public List<Path> vendorFiles() {
    return VendorFiles.paths(hostRoot).stream()
        .filter(file -> Presence.of(file) == Presence.PRESENT)
        .toList();
  }

  /**
   * Returns whether there is an import, ours or the vendor's, without opening anything. Where it
   * may not look it says yes, so that nobody falls back to another identity.
   */
  public static boolean hasImport(Path hostRoot) {
    for (List<Path> files : List.of(ownPaths(hostRoot), VendorFiles.paths(hostRoot))) {
      for (Path file : files) {
        if (Presence.of(file) != Presence.ABSENT) {
          return true;
        }
      }
    }
    return false;
  }

  /** Spelt out, so that asking loads no vault. */
  private static List<Path> ownPaths(Path hostRoot) {
    Path folder = hostRoot.resolve("etc/mindx-dl/device-plugin");
    return List.of(folder.resolve("kubeconfig.sealed"), folder.resolve("kubeconfig.sealed.backup"));
  }

  /** Whether the server may go unverified was decided on import. */
  private KubeConfig parse(Secret content) throws KubeConfigException {
    try {
      return KubeConfigReader.builder()
          .allowInsecure(true)
          .build()
          .read(content.reveal(), hostRoot);
    } catch (KubeConfigException e) {
      throw new KubeConfigException(
          Kind.STORE, "What is sealed is not a usable KubeConfig. " + e.getMessage());
    }
  }

  private enum Presence {
    PRESENT,
    ABSENT,
    UNKNOWN;

    static Presence of(Path file) {
      try {
        Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        return PRESENT;
      } catch (NoSuchFileException e) {
        return ABSENT;
      } catch (IOException e) {
        return UNKNOWN;
      }
    }
  }
}
