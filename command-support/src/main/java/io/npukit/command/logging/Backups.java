package io.npukit.command.logging;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Names and prunes the rotated copies of one log file: {@code NAME-2024-03-01T10-15-42.123.log}.
 */
final class Backups {
  private static final String STAMP = "0000-00-00T00-00-00.000";

  private final Path live;
  private final LogSettings settings;
  private final String prefix;
  private final String extension;

  Backups(Path live, LogSettings settings) {
    this.live = live;
    this.settings = settings;
    String name = live.getFileName().toString();
    int dot = name.contains(".") ? name.lastIndexOf('.') : name.length();
    prefix = name.substring(0, dot) + "-";
    extension = name.substring(dot);
  }

  /** Returns an unused name, stamped now or as little later as it takes. */
  Path freeName(Instant now) {
    for (Instant time = now; ; time = time.plusMillis(1)) {
      Path backup = live.resolveSibling(name(time));
      if (!backup.toFile().exists() && !Files.isSymbolicLink(backup)) {
        return backup;
      }
    }
  }

  /** Deletes the backups that are too old or too many, and no other file. */
  void prune(Instant now) throws IOException {
    TreeMap<Instant, Path> backups = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(live.resolveSibling(""))) {
      for (Path file : files) {
        Optional<Instant> time = timeOf(file.getFileName().toString());
        if (time.isPresent() && Files.isRegularFile(file, NOFOLLOW_LINKS)) {
          backups.put(time.get(), file);
        }
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e);
    }
    Instant cutoff = now.minus(Duration.ofDays(settings.maxAgeDays()));
    int rank = 0;
    for (Map.Entry<Instant, Path> backup : backups.descendingMap().entrySet()) {
      rank++;
      if (rank > settings.maxBackups() || backup.getKey().isBefore(cutoff)) {
        Files.deleteIfExists(backup.getValue());
      }
    }
  }

  private String name(Instant instant) {
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    StringBuilder name = new StringBuilder(prefix);
    LineFormat.digits(name, time.getYear(), 4).append('-');
    LineFormat.digits(name, time.getMonthValue(), 2).append('-');
    LineFormat.digits(name, time.getDayOfMonth(), 2).append('T');
    LineFormat.digits(name, time.getHour(), 2).append('-');
    LineFormat.digits(name, time.getMinute(), 2).append('-');
    LineFormat.digits(name, time.getSecond(), 2).append('.');
    return LineFormat.digits(name, time.getNano() / 1_000_000, 3).append(extension).toString();
  }

  /** A name is ours only if we would write exactly that name for the time in it. */
  private Optional<Instant> timeOf(String name) {
    if (name.length() != prefix.length() + STAMP.length() + extension.length()) {
      return Optional.empty();
    }
    String stamp = name.substring(prefix.length());
    try {
      Instant time =
          LocalDateTime.of(
                  Integer.parseInt(stamp, 0, 4, 10),
                  Integer.parseInt(stamp, 5, 7, 10),
                  Integer.parseInt(stamp, 8, 10, 10),
                  Integer.parseInt(stamp, 11, 13, 10),
                  Integer.parseInt(stamp, 14, 16, 10),
                  Integer.parseInt(stamp, 17, 19, 10),
                  Integer.parseInt(stamp, 20, 23, 10) * 1_000_000)
              .toInstant(ZoneOffset.UTC);
      return name(time).equals(name) ? Optional.of(time) : Optional.empty();
    } catch (NumberFormatException | DateTimeException notOurs) {
      return Optional.empty();
    }
  }
}
