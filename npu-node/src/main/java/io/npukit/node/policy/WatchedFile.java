package io.npukit.node.policy;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A small text file that is read again only when it may have changed. Not thread-safe. */
final class WatchedFile {
  /** Two edits this close together may leave the same modification time. */
  private static final Duration COARSEST_TICK = Duration.ofSeconds(2);

  private record Stamp(@Nullable Object inode, long size, FileTime modified) {}

  private final Path path;
  private Optional<Stamp> stamp = Optional.empty();
  private String text = "";

  WatchedFile(Path path) {
    this.path = path;
  }

  /**
   * Returns the text, or nothing if there is no such file.
   *
   * @throws PolicyException if it is there, and cannot be read
   */
  Optional<String> read(Instant now) {
    // Absence is the usual case, and this way of asking costs no exception.
    if (!path.toFile().exists()) {
      stamp = Optional.empty();
      return Optional.empty();
    }
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      if (!file.isRegularFile()) {
        throw new PolicyException("it is not a plain file; put a file there, or remove it");
      }
      Optional<Stamp> seen =
          Optional.of(new Stamp(file.fileKey(), file.size(), file.lastModifiedTime()));
      if (!seen.equals(stamp)) {
        Duration age = Duration.between(file.lastModifiedTime().toInstant(), now);
        text = load();
        stamp = age.abs().compareTo(COARSEST_TICK) > 0 ? seen : Optional.empty();
      }
      return Optional.of(text);
    } catch (IOException e) {
      throw new PolicyException("it cannot be read (" + e + "); check its rights", e);
    }
  }

  private String load() throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(JsonText.LARGEST_BYTES + 1);
      if (bytes.length > JsonText.LARGEST_BYTES) {
        throw JsonText.tooLarge();
      }
      // Windows tools write UTF-16 behind a byte order mark. No UTF-8 starts with either byte.
      boolean wide = bytes.length > 0 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
      return new String(bytes, wide ? UTF_16 : UTF_8);
    }
  }
}
