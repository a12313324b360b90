package io.npukit.plugin.flags;

import java.util.List;

/**
 * One entry in a program's table of flags.
 *
 * @param argument what stands for the value in the help text; empty for a Boolean
 * @param defaultValue as a user would write it
 * @param aliases other spellings that set the same flag
 */
record Flag(
    String name,
    Type type,
    String argument,
    String defaultValue,
    long min,
    long max,
    String usage,
    List<String> aliases) {

  /** The kinds of value that Go's flag package tells apart. */
  enum Type {
    BOOL,
    INT,
    UINT,
    STRING
  }

  static Flag bool(String name, boolean defaultValue, String usage, String... aliases) {
    return new Flag(
        name, Type.BOOL, "", Boolean.toString(defaultValue), 0, 0, usage, List.of(aliases));
  }

  static Flag integer(String name, int defaultValue, long min, long max, String usage) {
    return new Flag(
        name, Type.INT, "N", Integer.toString(defaultValue), min, max, usage, List.of());
  }

  static Flag unsigned(String name, int defaultValue, long min, long max, String usage) {
    return new Flag(
        name, Type.UINT, "N", Integer.toString(defaultValue), min, max, usage, List.of());
  }

  static Flag string(String name, String argument, String defaultValue, String usage) {
    return new Flag(name, Type.STRING, argument, defaultValue, 0, 0, usage, List.of());
  }

  /** The range of a number, in words. */
  String range() {
    return max == Long.MAX_VALUE ? "from " + min + " up" : "from " + min + " to " + max;
  }

  /** The flag with a value, safe to print. */
  String with(String value) {
    return "-" + name + "=" + UserText.show(value);
  }
}
