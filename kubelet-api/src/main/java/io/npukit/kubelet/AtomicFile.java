package io.npukit.kubelet;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a world-readable file so that a reader sees all of the old text or all of the new. */
final class AtomicFile {
  private AtomicFile() {}

  static void replace(Path file, byte[] content) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    // Modes are given at creation too, so that a lax umask never opens a window for other writers.
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
    }
    var mode = PosixFilePermissions.fromString("rw-r--r--");
    // Not Files.createTempFile, which spends start-up time on seeding a SecureRandom.
    Path draft =
        folder.resolve("." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    try {
      try (FileChannel channel =
          FileChannel.open(
              draft, Set.of(CREATE_NEW, WRITE), PosixFilePermissions.asFileAttribute(mode))) {
        Files.setPosixFilePermissions(draft, mode);
        ByteBuffer remaining = ByteBuffer.wrap(content);
        while (remaining.hasRemaining()) {
          channel.write(remaining);
        }
        channel.force(true);
      }
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    }
  }
}
