package io.npukit.command.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;

/** Reads a file whole, without waiting on a pipe or filling the heap. */
public final class SmallFiles {
  private SmallFiles() {}

  /**
   * Returns the file's bytes; empty if it does not exist. Links are followed.
   *
   * @throws IOException also if it is over the limit, or is no regular file. The message then names
   *     the file, the cause and the remedy, without a full stop.
   */
  public static Optional<byte[]> read(Path file, int mostBytes) throws IOException {
    try {
      if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
        throw new IOException(file + " is not a regular file; put a file there, or remove it");
      }
      // The size in the attributes is wrong for /proc and /sys, and for a file that grows.
      try (InputStream in = Files.newInputStream(file)) {
        byte[] bytes = in.readNBytes(mostBytes);
        if (in.read() >= 0) {
          throw new IOException(
              file + " is larger than " + size(mostBytes) + "; check that it is the right file");
        }
        return Optional.of(bytes);
      }
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** Decodes UTF-8, or UTF-16 behind a byte order mark, and leaves any such mark out. */
  public static String text(byte[] bytes) {
    // No UTF-8 starts with either byte.
    boolean wide = bytes.length > 0 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
    String text = new String(bytes, wide ? UTF_16 : UTF_8);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private static String size(int bytes) {
    if (bytes % (1 << 20) == 0) {
      return (bytes >> 20) + " MiB";
    }
    return bytes % (1 << 10) == 0 ? (bytes >> 10) + " KiB" : bytes + " bytes";
  }
}
