package io.npukit.crypto;

import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operations that change the store. Lives while the {@link WriteLock} is held. */
record StoreWriter(Disk disk, RootKeys keys) {
  private static final Logger LOG = LoggerFactory.getLogger(Vault.class);

  /** Returns the keys to seal with, from a new store if there is none and none was lost. */
  KeyRing keysForSealing() throws IOException, VaultException {
    Optional<KeyStoreCopies> store = KeyStoreCopies.read(disk, keys);
    if (store.isPresent()) {
      keys.requireInUse(store.get().ring());
      store.get().settle(disk);
      return store.get().ring();
    }
    List<Path> orphans =
        disk.sealedFiles().stream()
            .flatMap(file -> Place.of(file).stream())
            .map(disk::path)
            .toList();
    if (!orphans.isEmpty()) {
      throw KeyStoreCopies.noStore(
          disk,
          "A new one could not open the sealed files that are still there. Restore the key store, or move these aside and import again: "
              + orphans);
    }
    KeyRing ring = KeyRing.create(keys.next(Optional.empty()));
    KeyStoreCopies.write(disk, ring, disk.owner());
    LOG.info(
        "Created the key store {}; its root key is in {}.",
        disk.path(Place.PRIMARY_STORE),
        ring.root().place());
    return ring;
  }

  KeyRing store(SealedFile file, Secret secret) throws IOException, VaultException {
    KeyRing ring = keysForSealing();
    SealedCopies.read(disk, file).replace(disk, ring, secret);
    return ring;
  }

  /** Adds a master key, under a new root key if asked, and seals every file with it. */
  KeyRing rotate(KeyStoreCopies store, boolean rootKey) throws IOException, VaultException {
    KeyRing ring = store.ring();
    if (!rootKey) {
      keys.requireInUse(ring);
      if (ring.isFull()) {
        throw new VaultException(
            Kind.LIMIT,
            "The key store holds "
                + KeyRing.MOST_MASTER_KEYS
                + " master keys, which is the limit. Move it and the sealed files aside, and import again.");
      }
    }
    List<SealedFile> files = disk.sealedFiles();
    // A file that cannot be sealed again stops the rotation before anything has changed.
    for (SealedFile file : files) {
      SealedCopies.read(disk, file).open(ring).other().requireReadable();
    }
    KeyRing next = ring.next(rootKey ? keys.next(Optional.of(ring.root())) : ring.root());
    store.settle(disk);
    for (String component : disk.components()) {
      try (Folder folder = disk.open(component)) {
        folder.removeLeftovers();
      }
    }
    KeyStoreCopies.write(disk, next, store.ownerFor(disk));
    for (SealedFile file : files) {
      SealedCopies copies = SealedCopies.read(disk, file);
      copies.replace(disk, next, copies.open(next).content().secret());
    }
    LOG.info(
        "Rotated the {} key. Master key {} seals the {} stored file(s); the root key is in {}.",
        rootKey ? "root" : "master",
        next.masters().size(),
        files.size(),
        next.root().place());
    return next;
  }

  /** Reads again, as another writer may have got in since the fault was seen. */
  KeyRing repair(KeyStoreCopies store, Optional<SealedFile> file)
      throws IOException, VaultException {
    store.other().repairFrom(store.good(), disk);
    if (file.isPresent()) {
      SealedCopies copies = SealedCopies.read(disk, file.get());
      if (!copies.areMissing()) {
        SealedCopies.Choice choice = copies.open(store.ring());
        choice.other().repairFrom(choice.good(), disk);
      }
    }
    return store.ring();
  }
}
