package io.npukit.cli.importer;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What the command line asks for, checked. Every path is absolute.
 *
 * @param logFile empty if nothing is to be recorded
 * @param warnings about flags that were not taken at their word
 */
record Request(
    Action action,
    Path hostRoot,
    Optional<Path> rootKeyFile,
    Optional<String> rootKeyCredential,
    Optional<Path> logFile,
    List<String> warnings) {

  sealed interface Action {}

  /**
   * Seal a KubeConfig.
   *
   * @param file empty for standard input
   */
  record Import(Optional<Path> file, boolean keep, Optional<String> context, boolean allowInsecure)
      implements Action {}

  /** Rotate the master key, with or without the root key. */
  record Rotate(boolean rootKey) implements Action {}

  record Show() implements Action {}
}
