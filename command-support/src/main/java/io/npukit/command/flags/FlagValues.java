package io.npukit.command.flags;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Typed reads of a parsed command line. A bad value is recorded as a problem and reads as the
 * default, so that the checks go on.
 */
public final class FlagValues {
  private static final int LONGEST_PATH_BYTES = 4095;

  private final Map<String, String> given;
  private final List<String> problems;

  public FlagValues(GoFlagParser.Parsed parsed) {
    given = parsed.values();
    problems = new ArrayList<>(parsed.problems());
  }

  public List<String> problems() {
    return List.copyOf(problems);
  }

  /** Records a problem; {@code complaint} continues a sentence that starts with flag and value. */
  public void reject(Flag flag, String complaint) {
    problems.add(flag.with(text(flag)) + " " + complaint);
  }

  public boolean isGiven(Flag flag) {
    return given.containsKey(flag.name());
  }

  public String text(Flag flag) {
    return given.getOrDefault(flag.name(), flag.defaultValue());
  }

  public boolean bool(Flag flag) {
    return GoLiterals.bool(text(flag)).orElseThrow();
  }

  /** Reads a number without checking its range. */
  public long anyNumber(Flag flag) {
    return GoLiterals.integer(text(flag)).orElseThrow();
  }

  public long number(Flag flag) {
    long value = anyNumber(flag);
    if (value < flag.min() || value > flag.max()) {
      reject(flag, "is out of range. Use a whole number " + flag.range() + ".");
      return Long.parseLong(flag.defaultValue());
    }
    return value;
  }

  /** Reads one of {@code choices}, or the default. */
  public String choice(Flag flag, List<String> choices) {
    String value = text(flag);
    if (value.equals(flag.defaultValue()) || choices.contains(value)) {
      return value;
    }
    Optional<String> meant = UserText.nearest(value, choices);
    reject(
        flag,
        "is not known. "
            + (meant.isPresent() ? "Did you mean " + meant.get() + "? " : "")
            + "Use one of: "
            + String.join(", ", choices)
            + ".");
    return flag.defaultValue();
  }

  /** Reads a user's name or uid; empty if none was given. */
  public Optional<String> user(Flag flag) {
    String user = text(flag);
    if (!user.isEmpty() && !user.matches("\\w[\\w.@-]{0,254}\\$?")) {
      reject(flag, "is not a user. Give one user name or uid.");
    }
    return Optional.of(user).filter(it -> !it.isEmpty());
  }

  /** Rejects every value but the default. Each flag's usage names the feature that it asks for. */
  public void requireDefaults(List<Flag> unsupported) {
    for (Flag flag : unsupported) {
      String value =
          switch (flag.type()) {
            case BOOL -> Boolean.toString(bool(flag));
            case INT, UINT -> Long.toString(number(flag));
            case STRING -> text(flag);
          };
      if (!value.equals(flag.defaultValue())) {
        reject(
            flag,
            "asks for "
                + flag.usage()
                + ", which this version does not support. Remove the flag"
                + (flag.defaultValue().isEmpty()
                    ? "."
                    : ", or write " + flag.with(flag.defaultValue()) + "."));
      }
    }
  }

  /** Returns a note on each of these flags that was given. Its usage says why it does nothing. */
  public List<String> notesOnIdle(List<Flag> ignored) {
    return ignored.stream().filter(this::isGiven).map(it -> noEffect(it, it.usage())).toList();
  }

  /** Returns the note that a flag does nothing. */
  public String noEffect(Flag flag, String reason) {
    return flag.with(text(flag)) + " has no effect. " + reason + ".";
  }

  /** Reads the path that the user gave; empty if none was given or it is no path. */
  public Optional<Path> givenPath(Flag flag) {
    if (!isGiven(flag)) {
      return Optional.empty();
    }
    String value = text(flag);
    if (value.isBlank()) {
      reject(flag, "is empty. Give a path, or leave the flag out.");
      return Optional.empty();
    }
    if (value.getBytes(UTF_8).length > LONGEST_PATH_BYTES) {
      // It may be a file's content, so it is not shown.
      problems.add("-" + flag.name() + " has over 4,095 bytes. Give a path, not what is in it.");
      return Optional.empty();
    }
    try {
      return Optional.of(Path.of(value));
    } catch (InvalidPathException e) {
      reject(flag, "has a character that file names cannot hold in this locale. Rename it.");
      return Optional.empty();
    }
  }

  /** Returns a path as the host knows it, which must be absolute. An empty value gives none. */
  public Optional<Path> hostPath(Flag flag) {
    Optional<Path> path = text(flag).isEmpty() ? Optional.empty() : givenPath(flag);
    if (path.isPresent() && (!path.get().isAbsolute() || text(flag).contains(":"))) {
      reject(flag, "is not an absolute path without a colon. Write it as the host knows it.");
      return Optional.empty();
    }
    return path.map(Path::normalize);
  }

  /** As {@link #givenPath}, made absolute, with the vendor's rules for a log file. */
  public Optional<Path> givenLogFile(Flag flag) {
    Optional<Path> file = givenPath(flag);
    if (file.isEmpty()) {
      return file;
    }
    String text = text(flag);
    if (text.contains("..") || text.contains("./")) {
      reject(flag, "may not contain .. or ./ anywhere. Write the absolute path.");
      return Optional.empty();
    }
    if (text.endsWith("/") || text.endsWith("/.") || text.equals(".")) {
      reject(
          flag,
          "is a directory. Add a file name, such as "
              + Path.of(flag.defaultValue()).getFileName()
              + ".");
      return Optional.empty();
    }
    return Optional.of(file.get().toAbsolutePath().normalize());
  }
}
