package io.npukit.testkit.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The ends of log files, for failure messages. Never throws: that would hide the failure. */
final class LogTails {
  private static final int LINES = 30;
  private static final int BYTES = 16 * 1024;

  private LogTails() {}

  /** Returns the ends of the {@code .log} files in a folder and its direct subfolders. */
  static String under(Path folder) {
    try (Stream<Path> files = Files.walk(folder, 2)) {
      return files
          .filter(file -> file.toString().endsWith(".log"))
          .sorted()
          .map(file -> "--- %s ---\n%s\n".formatted(file.getFileName(), tail(file)))
          .collect(joining());
    } catch (IOException | UncheckedIOException e) {
      return "Cannot list the logs: " + e;
    }
  }

  private static String tail(Path file) {
    try (InputStream input = Files.newInputStream(file)) {
      input.skipNBytes(Math.max(0, Files.size(file) - BYTES));
      List<String> lines = new String(input.readNBytes(BYTES), UTF_8).lines().toList();
      return String.join("\n", lines.subList(Math.max(0, lines.size() - LINES), lines.size()));
    } catch (IOException e) {
      return "Cannot read it: " + e;
    }
  }
}
