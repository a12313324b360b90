package io.npukit.benchmarks.plugin;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A plugin to measure.
 *
 * @param command may hold {@code {root}} and {@code {driver}}
 * @param fixedRoot the host root of every start, in place of a new one
 * @param dra it registers as a DRA driver, and sends no device list
 */
record Subject(
    String name,
    List<String> command,
    Map<String, String> environment,
    Optional<Path> fixedRoot,
    boolean dra) {

  static Subject plain(String name, List<String> command, Optional<Path> fixedRoot) {
    return new Subject(name, command, Map.of(), fixedRoot, false);
  }
}
