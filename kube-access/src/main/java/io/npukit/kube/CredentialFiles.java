package io.npukit.kube;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Looks at the small files that credentials are in. Follows links, as the kubelet swaps those. */
final class CredentialFiles {
  private static final int MAX_BYTES = 1 << 20;

  private CredentialFiles() {}

  static byte[] read(Path file) throws CredentialException {
    try {
      // Opening a pipe would block.
      if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
        throw new CredentialException(file + " is not a regular file. Check what is mounted.");
      }
      try (InputStream in = Files.newInputStream(file)) {
        byte[] content = in.readNBytes(MAX_BYTES + 1);
        if (content.length > MAX_BYTES) {
          throw new CredentialException(file + " is over 1 MiB. Check that it is the right file.");
        }
        return content;
      }
    } catch (IOException e) {
      throw new CredentialException(
          "Cannot read %s (%s). Check that it exists and that this user may read it."
              .formatted(file, e.getClass().getSimpleName()),
          false,
          e);
    }
  }

  /** A file that we may not look at is not absent. */
  static boolean isAbsent(Path file) {
    try {
      Files.readAttributes(file, BasicFileAttributes.class);
      return false;
    } catch (IOException e) {
      return e instanceof NoSuchFileException;
    }
  }

  /** Returns text that changes when the file is written, replaced or removed. */
  static String stamp(Path file) {
    try {
      BasicFileAttributes seen = Files.readAttributes(file, BasicFileAttributes.class);
      return "%s %s %d %s".formatted(file, seen.fileKey(), seen.size(), seen.lastModifiedTime());
    } catch (IOException e) {
      return e.toString();
    }
  }
}
