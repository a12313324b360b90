package io.npukit.cli.importer;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;

/** The input as it was read, so that nothing but what was imported is ever removed. */
final class PlainFile {
  private static final int MAX_BYTES = 10 << 20;

  enum Removal {
    OVERWRITTEN,
    /** Unlinked only: another name leads to the same content. */
    HAS_OTHER_LINKS,
    /** Unlinked only: this user may not write to it. */
    READ_ONLY,
    ALREADY_GONE
  }

  private final Path path;
  private final Object identity;
  private final byte[] content;

  private PlainFile(Path path, Object identity, byte[] content) {
    this.path = path;
    this.identity = identity;
    this.content = content;
  }

  static PlainFile read(Path path) throws Failure {
    try {
      BasicFileAttributes file = attributes(path);
      if (file.isSymbolicLink()) {
        throw new Failure(
            path
                + " is a symbolic link, and removing it would leave the secret. Name the file"
                + " itself, or use -kubeConfig=- and standard input.");
      }
      if (!file.isRegularFile()) {
        throw new Failure(
            path + " is not a regular file. Name a file, or use -kubeConfig=- for a pipe.");
      }
      try (InputStream in = Files.newInputStream(path, NOFOLLOW_LINKS)) {
        byte[] content = in.readNBytes(MAX_BYTES + 1);
        if (content.length > MAX_BYTES) {
          throw new Failure(path + " is larger than 10 MiB. Check that it is the KubeConfig.");
        }
        return new PlainFile(path, file.fileKey(), content);
      }
    } catch (IOException e) {
      throw new Failure(
          "Cannot read " + path + ": " + Failure.reason(e) + ". Check the path and its rights.");
    }
  }

  Path path() {
    return path;
  }

  Path folder() {
    return requireNonNull(path.getParent());
  }

  InputStream content() {
    return new ByteArrayInputStream(content);
  }

  /**
   * Unlinks the file, and then overwrites it through a descriptor that is still open. In this
   * order, neither a refused unlink nor a kill leaves a ruined file under the name.
   */
  Removal remove() throws IOException {
    try {
      requireSameFile();
      try (FileChannel file = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS)) {
        if (unlinkIfUnchanged(file) > 1) {
          return Removal.HAS_OTHER_LINKS;
        }
        overwrite(file);
        return Removal.OVERWRITTEN;
      } catch (AccessDeniedException readOnly) {
        try (FileChannel file = FileChannel.open(path, READ, NOFOLLOW_LINKS)) {
          return unlinkIfUnchanged(file) > 1 ? Removal.HAS_OTHER_LINKS : Removal.READ_ONLY;
        }
      }
    } catch (NoSuchFileException gone) {
      return Removal.ALREADY_GONE;
    }
  }

  /** Returns how many names the file had. */
  private int unlinkIfUnchanged(FileChannel file) throws IOException {
    if (!Arrays.equals(content, Channels.newInputStream(file).readNBytes(content.length + 1))) {
      throw new IOException("it has changed since it was read");
    }
    requireSameFile();
    int links = (Integer) Files.getAttribute(path, "unix:nlink", NOFOLLOW_LINKS);
    Files.delete(path);
    return links;
  }

  private void requireSameFile() throws IOException {
    BasicFileAttributes now = attributes(path);
    if (!now.isRegularFile() || !identity.equals(now.fileKey())) {
      throw new IOException("it has been replaced since it was read");
    }
  }

  private void overwrite(FileChannel file) throws IOException {
    try {
      ByteBuffer zeros = ByteBuffer.allocate(content.length);
      while (zeros.hasRemaining()) {
        file.write(zeros, zeros.position());
      }
      file.force(false);
    } catch (IOException e) {
      throw new IOException("its name is gone, but overwriting failed: " + Failure.reason(e), e);
    }
  }

  private static BasicFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
  }
}
