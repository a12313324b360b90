package io.npukit.crypto;

import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The two copies of a sealed file as they were read. */
record SealedCopies(SealedFile file, Copy primary, Copy backup) {
  /** The content of the copy that counts. */
  record Choice(SealedFormat.Content content, Copy good, Copy other) {}

  static SealedCopies read(Disk disk, SealedFile file) {
    List<Place> places = Place.of(file);
    return new SealedCopies(
        file,
        Copy.read(disk, places.get(0), SealedFormat.MOST_BYTES),
        Copy.read(disk, places.get(1), SealedFormat.MOST_BYTES));
  }

  boolean areMissing() {
    return primary.isMissing() && backup.isMissing();
  }

  Choice open(KeyRing ring) throws VaultException {
    Optional<Choice> choice = choose(ring);
    if (choice.isPresent()) {
      return choice.get();
    }
    primary.requireReadable();
    backup.requireReadable();
    Kind kind =
        Stream.of(Kind.WRONG_PURPOSE, Kind.VENDOR_FORMAT)
            .filter(cause -> primary.has(cause) || backup.has(cause))
            .findFirst()
            .orElse(Kind.DAMAGED);
    throw new VaultException(
        kind,
        "Neither copy of "
            + file.purpose().name()
            + " opens: "
            + primary
            + ", and "
            + backup
            + ". Import it again from the original, or move both files aside.");
  }

  private Optional<Choice> choose(KeyRing ring) throws VaultException {
    Optional<SealedFormat.Content> first = attempt(primary, ring);
    Optional<SealedFormat.Content> second =
        first.isPresent() && backup.isSameAs(primary) ? first : attempt(backup, ring);
    if (second.isPresent()
        && (first.isEmpty() || second.get().generation() > first.get().generation())) {
      return Optional.of(new Choice(second.get(), backup, primary));
    }
    return first.map(content -> new Choice(content, primary, backup));
  }

  private Optional<SealedFormat.Content> attempt(Copy copy, KeyRing ring) throws VaultException {
    try {
      if (copy.bytes().isPresent()) {
        return Optional.of(
            SealedFormat.open(ring, file.purpose(), SealedFormat.check(copy.bytes().get())));
      }
    } catch (VaultException e) {
      copy.reject(e);
    }
    return Optional.empty();
  }

  /**
   * Writes the next generation to both copies, or else puts back what was there. Needs the lock.
   */
  void replace(Disk disk, KeyRing ring, Secret secret) throws IOException, VaultException {
    primary.requireReadable();
    backup.requireReadable();
    Optional<Choice> old = choose(ring);
    long generation = old.map(choice -> choice.content().generation()).orElse(0L) + 1;
    byte[] bytes =
        SealedFormat.seal(ring, file.purpose(), new SealedFormat.Content(generation, secret));
    Optional<Owner> owner = disk.owner().or(() -> old.flatMap(choice -> choice.good().owner()));
    try (Folder folder = disk.prepare(file.component())) {
      try {
        folder.replace(primary.place.name(), bytes, owner, Folder.FILE_MODE);
        folder.replace(backup.place.name(), bytes, owner, Folder.FILE_MODE);
      } catch (IOException e) {
        try {
          undo(folder, bytes);
        } catch (IOException also) {
          throw new IOException(
              VaultException.explain(e)
                  + "; undoing that failed too, so the file holds the old content or the new: "
                  + VaultException.explain(also),
              e);
        }
        throw e;
      }
    }
  }

  private void undo(Folder folder, byte[] written) throws IOException {
    for (Copy copy : List.of(backup, primary)) {
      String name = copy.place.name();
      if (!folder.names().contains(name)
          || !folder.attributes(name).isRegularFile()
          || !Arrays.equals(folder.read(name, written.length + 1), written)) {
        continue;
      }
      if (copy.bytes().isPresent()) {
        folder.replace(name, copy.bytes().get(), copy.owner(), copy.mode());
      } else {
        folder.delete(name);
        folder.sync();
      }
    }
  }
}
