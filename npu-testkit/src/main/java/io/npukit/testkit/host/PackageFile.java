package io.npukit.testkit.host;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A package on disk.
 *
 * @param sha256 of the whole file, in lower case
 */
public record PackageFile(Path path, String sha256) {
  /**
   * Describes any file, such as an archive of a precompiled driver.
   *
   * @throws java.io.UncheckedIOException if it cannot be read
   */
  public static PackageFile of(Path path) {
    return new PackageFile(path, Tree.sha256(Tree.unchecked(() -> Files.readAllBytes(path))));
  }
}
