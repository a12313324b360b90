package io.npukit.plugin;

import io.npukit.command.files.SmallFiles;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.NameCustomization;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Reads the vendor's file of custom names. */
final class NameFile {
  private static final int MOST_BYTES = 64 << 10;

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
      Optional<byte[]> bytes = SmallFiles.read(file, MOST_BYTES);
      if (bytes.isEmpty()) {
        return NameCustomization.NONE;
      }
      NameCustomization names = NameCustomization.parse(SmallFiles.text(bytes.get()));
      if (!names.equals(NameCustomization.NONE)) {
        LoggerFactory.getLogger(NameFile.class).info("Using the names in {}.", file);
      }
      return names;
    } catch (FormatException e) {
      throw new IOException("Cannot use " + file + ". " + e.getMessage(), e);
    } catch (FileSystemException e) {
      throw new IOException(
          "Cannot read %s (%s). Make it a readable file, or remove it.".formatted(file, e), e);
    }
  }
}
