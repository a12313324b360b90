package io.npukit.crypto;

import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of the two copies of a file as it was read: its bytes, or what is wrong with it. */
final class Copy {
  private static final Logger LOG = LoggerFactory.getLogger(Vault.class);

  final Place place;
  final Path path;
  private byte @Nullable [] bytes;
  private @Nullable PosixFileAttributes attributes;
  private @Nullable VaultException problem;
  private boolean missing;

  private Copy(Place place, Path path) {
    this.place = place;
    this.path = path;
  }

  static Copy read(Disk disk, Place place, int mostBytes) {
    Copy copy = new Copy(place, disk.path(place));
    try (Folder folder = disk.open(place.folder())) {
      PosixFileAttributes attributes = folder.attributes(place.name());
      if (!attributes.isRegularFile()) {
        copy.problem = Envelope.damaged("is not a regular file");
      } else {
        // One byte more than any whole file has: the checksum then refuses a longer one.
        copy.bytes = folder.read(place.name(), mostBytes + 1);
        copy.attributes = attributes;
      }
    } catch (NoSuchFileException e) {
      copy.missing = true;
      copy.problem = Envelope.damaged("is missing");
    } catch (IOException e) {
      copy.problem =
          new VaultException(Kind.IO, "cannot be read (" + VaultException.explain(e) + ")");
    }
    return copy;
  }

  boolean isMissing() {
    return missing;
  }

  Optional<byte[]> bytes() {
    return Optional.ofNullable(bytes);
  }

  Optional<Owner> owner() {
    return Optional.ofNullable(attributes).map(Owner::of);
  }

  Set<PosixFilePermission> mode() {
    return attributes == null ? Folder.FILE_MODE : attributes.permissions();
  }

  boolean isSameAs(Copy other) {
    return bytes != null && Arrays.equals(bytes, other.bytes);
  }

  boolean has(Kind kind) {
    return problem != null && problem.kind() == kind;
  }

  /** Notes why the bytes are of no use. A newer format is thrown, as it must stop everything. */
  void reject(VaultException why) throws VaultException {
    if (why.kind() == Kind.NEWER_FORMAT) {
      throw new VaultException(
          Kind.NEWER_FORMAT, path + " " + why.getMessage() + ". Upgrade npukit.");
    }
    problem = why;
  }

  /** Refuses to write over a copy that may be whole and newer, for all that is known. */
  void requireReadable() throws VaultException {
    if (has(Kind.IO)) {
      throw new VaultException(
          Kind.IO, this + ". Run as root or as its owner; if it is broken, move it aside.");
    }
  }

  /** Replaces this copy with the good one, owner and mode included. Needs the lock. */
  void repairFrom(Copy good, Disk disk) throws IOException, VaultException {
    if (isSameAs(good)) {
      return;
    }
    requireReadable();
    try (Folder folder = disk.prepare(place.folder())) {
      folder.replace(place.name(), good.bytes().orElseThrow(), good.owner(), good.mode());
    }
    LOG.warn("{}. Repaired it from {}.", this, good.path);
  }

  /** Says what is wrong with a copy that was not chosen. */
  @Override
  public String toString() {
    return path + " " + (problem == null ? "is out of date" : problem.getMessage());
  }
}
