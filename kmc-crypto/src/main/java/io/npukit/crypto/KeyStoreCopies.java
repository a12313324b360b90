package io.npukit.crypto;

import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/** The two copies of the key store as they were read, and the keys of the one that counts. */
record KeyStoreCopies(KeyRing ring, Copy good, Copy other) {
  private static final String START_AGAIN =
      "To start again, move both files and every *.sealed and *.sealed.backup file in the components' folders aside, and import again.";

  private record Attempt(
      Copy copy,
      Optional<KeyStoreFormat> header,
      Optional<KeyRing> ring,
      Optional<VaultException> noKey) {
    /** A copy that only lacks its root key is not damaged, so it keeps its rank. */
    long generation() {
      return ring.isPresent() || noKey.isPresent() ? header.orElseThrow().generation : 0;
    }
  }

  /** Returns nothing if both copies are missing. */
  static Optional<KeyStoreCopies> read(Disk disk, RootKeys keys) throws VaultException {
    Copy primary = Copy.read(disk, Place.PRIMARY_STORE, KeyStoreFormat.MOST_BYTES);
    Copy backup = Copy.read(disk, Place.BACKUP_STORE, KeyStoreFormat.MOST_BYTES);
    if (primary.isMissing() && backup.isMissing()) {
      return Optional.empty();
    }
    Attempt first = attempt(primary, keys);
    if (first.ring.isPresent() && backup.isSameAs(primary)) {
      return Optional.of(new KeyStoreCopies(first.ring.get(), primary, backup));
    }
    Attempt second = attempt(backup, keys);
    boolean backupWins =
        second.generation() > first.generation()
            || (second.generation() == first.generation()
                && first.ring.isEmpty()
                && second.ring.isPresent());
    return Optional.of(backupWins ? choose(second, first) : choose(first, second));
  }

  private static Attempt attempt(Copy copy, RootKeys keys) throws VaultException {
    Optional<KeyStoreFormat> header = Optional.empty();
    try {
      if (copy.bytes().isPresent()) {
        header = Optional.of(new KeyStoreFormat(copy.bytes().get()));
        return new Attempt(copy, header, Optional.of(header.get().unlock(keys)), Optional.empty());
      }
    } catch (VaultException e) {
      if (e.kind() == Kind.ROOT_KEY_UNAVAILABLE) {
        return new Attempt(copy, header, Optional.empty(), Optional.of(e));
      }
      copy.reject(e);
    }
    return new Attempt(copy, header, Optional.empty(), Optional.empty());
  }

  private static KeyStoreCopies choose(Attempt best, Attempt other) throws VaultException {
    if (best.noKey.isPresent()) {
      throw best.noKey.get();
    }
    if (best.ring.isEmpty()) {
      best.copy.requireReadable();
      other.copy.requireReadable();
      throw new VaultException(
          Kind.DAMAGED,
          "Neither copy of the key store is whole: "
              + best.copy
              + ", and "
              + other.copy
              + ". Restore one from a backup. "
              + START_AGAIN);
    }
    KeyRing ring = best.ring.get();
    boolean conflict =
        other.ring.isPresent()
            ? !ring.follows(other.ring.get())
            : other.noKey.isPresent() && !other.header.orElseThrow().id.equals(ring.id());
    if (conflict) {
      throw new VaultException(
          Kind.DAMAGED,
          best.copy.path
              + " and "
              + other.copy.path
              + " are both whole but hold different keys. Move aside the one that was brought here from another node or time.");
    }
    return new KeyStoreCopies(ring, best.copy, other.copy);
  }

  static VaultException noStore(Disk disk, String detail) {
    boolean vendor =
        Place.VENDOR_STORES.stream().anyMatch(place -> Files.isRegularFile(disk.path(place)));
    return new VaultException(
        Kind.NO_STORE,
        "There is no key store: "
            + disk.path(Place.PRIMARY_STORE)
            + " and "
            + disk.path(Place.BACKUP_STORE)
            + " are missing. "
            + (vendor ? "The vendor's key store is there, but its format is closed. " : "")
            + detail);
  }

  /** Writes both copies. A new key is used only after this, so each copy opens every file. */
  static void write(Disk disk, KeyRing ring, Optional<Owner> owner) throws IOException {
    byte[] bytes = KeyStoreFormat.encode(ring);
    for (Place place : List.of(Place.PRIMARY_STORE, Place.BACKUP_STORE)) {
      try (Folder folder = disk.prepare(place.folder())) {
        folder.replace(place.name(), bytes, owner, Folder.FILE_MODE);
      }
    }
  }

  Optional<Owner> ownerFor(Disk disk) {
    return disk.owner().or(good::owner);
  }

  /** Makes both copies equal, durable and the owner's, before anything is built on them. */
  void settle(Disk disk) throws IOException, VaultException {
    other.repairFrom(good, disk);
    for (Copy copy : List.of(good, other)) {
      try (Folder folder = disk.prepare(copy.place.folder())) {
        Owner now = Owner.of(folder.attributes(copy.place.name()));
        if (disk.owner().isPresent() && !disk.owner().get().equals(now)) {
          folder.replace(
              copy.place.name(), good.bytes().orElseThrow(), disk.owner(), Folder.FILE_MODE);
        } else {
          // The last writer may have died between its rename and its fsync.
          folder.sync();
        }
      }
    }
  }
}
