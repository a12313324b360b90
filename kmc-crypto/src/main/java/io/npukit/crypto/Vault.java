package io.npukit.crypto;

import io.npukit.crypto.StoreInfo.Source;
import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Seals secrets with AES-256-GCM under the key store in {@code /etc/mindx-dl}.
 *
 * <p>Safe across threads and processes. Nothing is cached: each call reads the files. {@link
 * #open}, {@link #load} and {@link #describe} wait for no writer and work on a read-only file
 * system; they repair a bad copy if they can. The other operations wait up to a minute for another
 * writer. If one is killed, the store opens with the old content or the new.
 */
public final class Vault {
  /** The size of the largest secret, 16 MiB. */
  static final int MOST_SECRET_BYTES = 16 << 20;

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Disk disk;
  private final int uid;
  private final int gid;
  private final Warnings warnings = new Warnings();
  private final RootKeys keys;
  private final Optional<Consumer<String>> insteadOfRepair;

  private Vault(Builder builder) {
    disk =
        new Disk(
            builder.hostRoot.toAbsolutePath().resolve("etc/mindx-dl"),
            Optional.empty(),
            builder.steps);
    uid = builder.uid;
    gid = builder.gid;
    insteadOfRepair = builder.insteadOfRepair;
    keys = new RootKeys(builder.rootKey, builder.credentialsFolder, warnings);
  }

  /** Starts a vault whose files are under {@code hostRoot}, which is {@code /} on a node. */
  public static Builder builder(Path hostRoot) {
    return new Builder(hostRoot);
  }

  /** Tells from a file's first eight or more bytes whether it claims to be sealed by a vault. */
  public static boolean isSealed(byte[] head) {
    return Envelope.hasMagic(head, SealedFormat.MAGIC);
  }

  /**
   * Seals a secret for the caller to keep, creating the key store if there is none. The result
   * still opens after rotations, but they do not seal it again.
   */
  public byte[] seal(Purpose purpose, Secret secret) throws VaultException {
    requireWithinLimit(secret);
    KeyRing ring = write(locked -> new StoreWriter(locked, keys).keysForSealing());
    return SealedFormat.seal(ring, purpose, new SealedFormat.Content(0, secret));
  }

  /** Opens what was sealed for this purpose, by {@link #seal} or as a copy of a stored file. */
  public Secret open(Purpose purpose, byte[] sealed) throws VaultException {
    Envelope envelope;
    try {
      envelope = SealedFormat.check(sealed);
    } catch (VaultException e) {
      throw aboutSealedBytes(e);
    }
    KeyRing ring = readKeys();
    try {
      return SealedFormat.open(ring, purpose, envelope).secret();
    } catch (VaultException e) {
      throw aboutSealedBytes(e);
    }
  }

  /**
   * Seals a secret into both copies of the file, creating the key store if there is none. It
   * replaces a damaged file, but not one of a newer format. After a failure the old content is in
   * place, unless the message says that it could not be put back.
   */
  public void store(SealedFile file, Secret secret) throws VaultException {
    requireWithinLimit(secret);
    write(locked -> new StoreWriter(locked, keys).store(file, secret));
  }

  /** Returns the file's content, or nothing if both of its copies are missing. */
  public Optional<Secret> load(SealedFile file) throws VaultException {
    // The file comes first. Keys are stored before they are used and are never dropped, so a key
    // store that is read later opens it, whatever a writer does in between.
    SealedCopies copies = SealedCopies.read(disk, file);
    if (copies.areMissing()) {
      return Optional.empty();
    }
    Optional<KeyStoreCopies> store = KeyStoreCopies.read(disk, keys);
    if (store.isEmpty()) {
      copies.primary().requireReadable();
      throw KeyStoreCopies.noStore(
          disk,
          "Mount or restore its folders, or move these aside and import again: " + paths(file));
    }
    SealedCopies.Choice choice = copies.open(store.get().ring());
    repair(Optional.empty(), store.get().good(), store.get().other());
    repair(Optional.of(file), choice.good(), choice.other());
    return Optional.of(choice.content().secret());
  }

  /** Returns the paths of the file's primary copy and its backup, whether or not they exist. */
  public List<Path> paths(SealedFile file) {
    return Place.of(file).stream().map(disk::path).toList();
  }

  /**
   * Adds a master key and seals every stored file with it. Old master keys stay, up to 4096 in all.
   * After a failure everything still opens, and the call can be repeated.
   */
  public void rotateMasterKey() throws VaultException {
    rotate(false);
  }

  /**
   * Wraps the master keys under a new root key, and does what {@link #rotateMasterKey} does. The
   * new key is the builder's outside key if it names one. Otherwise a key on disk is replaced by a
   * random one, and an outside key stays where it is.
   */
  public void rotateRootKey() throws VaultException {
    rotate(true);
  }

  /** Returns the paths of the key store and its backup, whether or not they exist. */
  public List<Path> keyStorePaths() {
    return List.of(disk.path(Place.PRIMARY_STORE), disk.path(Place.BACKUP_STORE));
  }

  /** Opens the key store and says what it holds. */
  public StoreInfo describe() throws VaultException {
    return readKeys().describe();
  }

  private void rotate(boolean rootKey) throws VaultException {
    // Taking the lock would leave folders behind on a host that has no store.
    requireStore();
    write(locked -> new StoreWriter(locked, keys).rotate(requireStore(), rootKey));
  }

  private KeyRing readKeys() throws VaultException {
    KeyStoreCopies store = requireStore();
    repair(Optional.empty(), store.good(), store.other());
    return store.ring();
  }

  private KeyStoreCopies requireStore() throws VaultException {
    return KeyStoreCopies.read(disk, keys)
        .orElseThrow(
            () ->
                KeyStoreCopies.noStore(
                    disk, "The first import creates it; a pod must mount both folders."));
  }

  /** Gives way to a writer at work, which is the usual reason why two copies differ. */
  private void repair(Optional<SealedFile> file, Copy good, Copy other) {
    if (other.isSameAs(good)) {
      return;
    }
    if (insteadOfRepair.isPresent()) {
      insteadOfRepair.get().accept(other.toString());
      return;
    }
    String failure;
    try {
      WriteLock.run(
          disk,
          Duration.ZERO,
          locked -> new StoreWriter(locked, keys).repair(requireStore(), file));
      return;
    } catch (IOException e) {
      failure = VaultException.explain(e);
    } catch (VaultException e) {
      failure = e.getMessage();
    }
    warnings.once(other + ". Using " + good.path + " alone, as the repair failed: " + failure);
  }

  private KeyRing write(WriteLock.Work<KeyRing> work) throws VaultException {
    try {
      Optional<Owner> owner =
          uid < 0 ? Optional.empty() : Optional.of(Owner.lookUp(disk.top(), uid, gid));
      return WriteLock.run(new Disk(disk.top(), owner, disk.steps()), PATIENCE, work)
          .orElseThrow(
              () ->
                  new VaultException(
                      Kind.IO,
                      "Another writer has held "
                          + disk.path(Place.LOCK)
                          + " for a minute. Try again when it has ended."));
    } catch (IOException e) {
      throw new VaultException(
          Kind.IO,
          "Cannot write under "
              + disk.top()
              + ": "
              + VaultException.explain(e)
              + ". Check that this user may write there and that the disk has room, and try again.",
          e);
    }
  }

  private static void requireWithinLimit(Secret secret) throws VaultException {
    if (secret.length() > MOST_SECRET_BYTES) {
      throw new VaultException(
          Kind.LIMIT, "The secret is larger than 16 MiB, which is the limit. Store less.");
    }
  }

  private static VaultException aboutSealedBytes(VaultException problem) {
    String remedy =
        problem.kind() == Kind.NEWER_FORMAT
            ? "Upgrade npukit."
            : "Import it again from the original, on this node.";
    return new VaultException(
        problem.kind(), "The sealed content " + problem.getMessage() + ". " + remedy);
  }

  /** Collects a vault's settings. Not thread-safe. Of two root keys, the one named last counts. */
  public static final class Builder {
    private final Path hostRoot;
    private String credentialsFolder = "";
    private RootKeyPlace rootKey = RootKeyPlace.DISK;
    private int uid = -1;
    private int gid = -1;
    private Optional<Consumer<String>> insteadOfRepair = Optional.empty();
    private WriteSteps steps = WriteSteps.REAL;

    private Builder(Path hostRoot) {
      this.hostRoot = hostRoot;
    }

    /** Gives the environment, for {@code CREDENTIALS_DIRECTORY}. The default is an empty one. */
    public Builder environment(Map<String, String> environment) {
      credentialsFolder = environment.getOrDefault("CREDENTIALS_DIRECTORY", "");
      return this;
    }

    /**
     * Names a file, best on tmpfs, that holds the root key for a new store or a rotation. The store
     * records the absolute path, so readers need not name it. It is not put under the host root.
     *
     * @throws IllegalArgumentException unless the path is at most 1024 printable ASCII characters
     */
    public Builder rootKeyFile(Path file) {
      return rootKey(
          new RootKeyPlace(Source.FILE, file.toAbsolutePath().toString()),
          "A root key file's path is at most 1024 printable ASCII characters");
    }

    /**
     * Names a systemd credential that holds the root key, as {@link #rootKeyFile} does a file.
     *
     * @throws IllegalArgumentException unless the name is a plain file name
     */
    public Builder rootKeyCredential(String name) {
      return rootKey(
          new RootKeyPlace(Source.CREDENTIAL, name),
          "A credential's name is 1 to 255 ASCII letters, digits and the characters . _ - and starts with no dot or hyphen");
    }

    /**
     * Gives what is written, and the folders that lead to it, to this user and group. By default a
     * file keeps its owner, and a new one gets its folder's.
     *
     * @throws IllegalArgumentException if an ID is negative
     */
    public Builder owner(int uid, int gid) {
      if (uid < 0 || gid < 0) {
        throw new IllegalArgumentException(
            "A user or group ID cannot be negative: " + uid + ":" + gid);
      }
      this.uid = uid;
      this.gid = gid;
      return this;
    }

    /** Makes reading change no file: a bad copy is described to the listener, and not repaired. */
    public Builder withoutRepair(Consumer<String> badCopies) {
      insteadOfRepair = Optional.of(badCopies);
      return this;
    }

    /** Returns the vault, without touching a file. */
    public Vault build() {
      return new Vault(this);
    }

    Builder steps(WriteSteps steps) {
      this.steps = steps;
      return this;
    }

    private Builder rootKey(RootKeyPlace place, String rule) {
      if (!place.isValid()) {
        throw new IllegalArgumentException(rule);
      }
      rootKey = place;
      return this;
    }
  }
}
