package io.npukit.command.flags;

import java.nio.file.Path;
import java.util.List;

/**
 * One entry in a program's table of flags.
 *
 * @param argument what stands for the value in the help text; empty for a Boolean
 * @param defaultValue as a user would write it
 * @param aliases other spellings that set the same flag
 */
public record Flag(
    String name,
    Type type,
    String argument,
    String defaultValue,
    long min,
    long max,
    String usage,
    List<String> aliases) {

  /** The kinds of value that Go's flag package tells apart. */
  public enum Type {
    BOOL,
    INT,
    UINT,
    STRING
  }

  public static Flag bool(String name, boolean defaultValue, String usage, String... aliases) {
    return new Flag(
        name, Type.BOOL, "", Boolean.toString(defaultValue), 0, 0, usage, List.of(aliases));
  }

  public static Flag integer(String name, int defaultValue, long min, long max, String usage) {
    return new Flag(
        name, Type.INT, "N", Integer.toString(defaultValue), min, max, usage, List.of());
  }

  public static Flag unsigned(String name, int defaultValue, long min, long max, String usage) {
    return new Flag(
        name, Type.UINT, "N", Integer.toString(defaultValue), min, max, usage, List.of());
  }

  public static Flag string(String name, String argument, String defaultValue, String usage) {
    return new Flag(name, Type.STRING, argument, defaultValue, 0, 0, usage, List.of());
  }

  /** The range of a number, in words. */
  public String range() {
    return max == Long.MAX_VALUE ? "from " + min + " up" : "from " + min + " to " + max;
  }

  /** The flag with a value, safe to print. */
  public String with(String value) {
    return "-" + name + "=" + UserText.show(value);
  }

  /** The default, which must be an absolute path, moved under {@code root}. */
  public Path defaultUnder(Path root) {
    return root.resolve(defaultValue.substring(1));
  }
}
