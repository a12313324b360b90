package io.npukit.command.logging;

import java.nio.file.Path;

/**
 * Where to log, how much, and what to keep.
 *
 * @param level -1 debug, 0 info, 1 warning, 2 error, 3 critical
 * @param maxAgeDays backups older than this are deleted
 * @param maxBackups backups beyond this many are deleted, oldest first
 */
public record LogSettings(Path file, int level, int maxAgeDays, int maxBackups) {
  public LogSettings {
    if (file.getFileName() == null) {
      throw new IllegalArgumentException("The log file needs a name, got " + file);
    }
    if (level < -1 || level > 3) {
      throw new IllegalArgumentException("The log level must be from -1 to 3, got " + level);
    }
    if (maxAgeDays < 1 || maxBackups < 1) {
      throw new IllegalArgumentException(
          "maxAgeDays and maxBackups must be 1 or more, got " + maxAgeDays + " and " + maxBackups);
    }
  }
}
