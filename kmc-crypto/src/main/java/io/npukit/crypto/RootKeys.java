package io.npukit.crypto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.npukit.crypto.StoreInfo.Source;
import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads root keys from outside the store, anew for each operation. */
final class RootKeys implements KeyStoreFormat.OutsideKeys {
  private static final int LEAST_BYTES = 32;
  private static final int MOST_BYTES = 4096;
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
  private static final Pattern TEXT = Pattern.compile("[\\x20-\\x7e\\s]*");

  private final RootKeyPlace named;
  private final String credentialsFolder;
  private final Warnings warnings;

  RootKeys(RootKeyPlace named, String credentialsFolder, Warnings warnings) {
    this.named = named;
    this.credentialsFolder = credentialsFolder;
    this.warnings = warnings;
  }

  /** Takes the builder's key if it fits, so that an admin can stand in for systemd with a file. */
  @Override
  public Secret find(KeyStoreFormat store) throws VaultException {
    if (named.isOutside() && !named.equals(store.place)) {
      Secret key = read(named);
      if (store.fits(key)) {
        return key;
      }
    }
    Secret key = read(store.place);
    if (!store.fits(key)) {
      throw unavailable(
          store.place,
          "it is not the key that the store was locked with. Put that key back; to change keys, keep the old one in place and rotate the root key to a new name");
    }
    return key;
  }

  /** Returns the root key for a new store, or the one that follows the current in a rotation. */
  KeyRing.Root next(Optional<KeyRing.Root> current) throws VaultException {
    KeyRing.Root next;
    if (named.isOutside()) {
      next = KeyRing.Root.outside(named, read(named));
      warnIfOnDisk();
    } else if (current.isPresent() && current.get().place().isOutside()) {
      next = KeyRing.Root.outside(current.get().place(), current.get().key());
    } else {
      return KeyRing.Root.onDisk();
    }
    if (current.isPresent() && current.get().key().equals(next.key())) {
      warnings.once(
          "The root key in "
              + next.place()
              + " stays the same; only the keys under it are renewed. To replace it, name a new key when rotating.");
    }
    return next;
  }

  /** Keeps a caller who named an outside key from believing that it protects the secret. */
  void requireInUse(KeyRing ring) throws VaultException {
    if (named.isOutside()
        && !(ring.root().place().isOutside() && read(named).equals(ring.root().key()))) {
      throw new VaultException(
          Kind.ROOT_KEY_UNAVAILABLE,
          "The key store does not use "
              + named
              + ": its root key is in "
              + ring.root().place()
              + ". Rotate the root key to the new one first (cert-importer -updateRk), or name no key.");
    }
  }

  private Secret read(RootKeyPlace place) throws VaultException {
    if (place.source() == Source.CREDENTIAL && credentialsFolder.isEmpty()) {
      throw unavailable(
          place,
          "CREDENTIALS_DIRECTORY is not set. Run in a systemd unit that loads the credential, or name a key file with the same content");
    }
    Path path =
        place.source() == Source.FILE
            ? Path.of(place.reference())
            : Path.of(credentialsFolder, place.reference());
    byte[] bytes;
    try {
      PosixFileAttributes attributes = Files.readAttributes(path, PosixFileAttributes.class);
      if (!attributes.isRegularFile()) {
        throw unavailable(place, "it is not a regular file. Put the key in one");
      }
      // systemd grants a credential with an ACL, whose mask shows as the group's permission.
      if (attributes.permissions().contains(PosixFilePermission.OTHERS_READ)
          || (place.source() == Source.FILE
              && attributes.permissions().contains(PosixFilePermission.GROUP_READ))) {
        warnings.once("Other users can read the root key " + path + ". Set its mode to 0400.");
      }
      try (InputStream in = Files.newInputStream(path)) {
        bytes = in.readNBytes(MOST_BYTES + 1);
      }
    } catch (IOException e) {
      throw unavailable(
          place, VaultException.explain(e) + ". Put the key there, readable by this user");
    }
    byte[] key = withoutPadding(bytes);
    if (key.length < LEAST_BYTES || bytes.length > MOST_BYTES) {
      throw unavailable(
          place,
          "a key has "
              + LEAST_BYTES
              + " to "
              + MOST_BYTES
              + " bytes, and this one is too "
              + (bytes.length > MOST_BYTES ? "long" : "short")
              + ". Make one with: openssl rand -base64 32");
    }
    return Secret.copyOf(key);
  }

  /** Strips only text: a random binary key may well end in the byte of a newline. */
  private static byte[] withoutPadding(byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    if (text.startsWith(BYTE_ORDER_MARK)) {
      text = text.substring(BYTE_ORDER_MARK.length());
    }
    return TEXT.matcher(text).matches() ? text.strip().getBytes(US_ASCII) : bytes;
  }

  private void warnIfOnDisk() {
    if (named.source() != Source.FILE) {
      return;
    }
    try {
      String type = Files.getFileStore(Path.of(named.reference())).type();
      if (!type.equals("tmpfs") && !type.equals("ramfs")) {
        warnings.once(
            "The root key "
                + named.reference()
                + " is on "
                + type
                + ", not on tmpfs, so a copy of the disk may hold it.");
      }
    } catch (IOException e) {
      warnings.once("Cannot tell whether the root key is on tmpfs: " + VaultException.explain(e));
    }
  }

  private static VaultException unavailable(RootKeyPlace place, String problem) {
    return new VaultException(
        Kind.ROOT_KEY_UNAVAILABLE, "Cannot use the root key in " + place + ": " + problem + ".");
  }
}
