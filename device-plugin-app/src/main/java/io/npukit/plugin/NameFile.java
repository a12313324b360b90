package io.npukit.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.volcano.FormatException;
import io.npukit.volcano.NameCustomization;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.slf4j.LoggerFactory;

/** Reads the vendor's file of custom names. */
final class NameFile {
  /** More than the longest text that the parser takes, so that it is the one to refuse. */
  private static final int MOST_BYTES = 1 << 20;

  private NameFile() {}

  /**
   * Returns the names in the file, or none if there is no file.
   *
   * @throws IOException if it is there and cannot be used. Serving the standard names then would
   *     strand the pods that ask for the custom ones.
   */
  static NameCustomization read(Path hostRoot) throws IOException {
    Path file = hostRoot.resolve(NameCustomization.PATH.substring(1));
    try {
      NameCustomization names = NameCustomization.parse(text(file));
      if (!names.equals(NameCustomization.NONE)) {
        LoggerFactory.getLogger(NameFile.class).info("Using the names in {}.", file);
      }
      return names;
    } catch (NoSuchFileException e) {
      return NameCustomization.NONE;
    } catch (FormatException e) {
      throw new IOException("Cannot use " + file + ". " + e.getMessage(), e);
    } catch (IOException e) {
      throw new IOException(
          "Cannot read %s (%s). Make it a readable file, or remove it.".formatted(file, e), e);
    }
  }

  private static String text(Path file) throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new IOException("it is not a regular file");
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      return new String(bytes.readNBytes(MOST_BYTES), UTF_8);
    }
  }
}
