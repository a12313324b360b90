package io.npukit.command.flags;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Go's flag syntax, for any table of flags and a program that takes no other arguments.
 *
 * <p>Go stops at the first mistake or non-flag. This parser reports it and reads on.
 */
public final class GoFlagParser {
  /**
   * What a command line says.
   *
   * @param values the last well-formed value of each flag that was given, by its main name
   */
  public record Parsed(Map<String, String> values, boolean help, List<String> problems) {}

  private final Map<String, Flag> flags = new LinkedHashMap<>();
  private final Deque<String> rest;
  private final Map<String, String> values = new HashMap<>();
  private final List<String> problems = new ArrayList<>();
  private boolean help;

  private GoFlagParser(List<Flag> table, List<String> args) {
    for (Flag flag : table) {
      flags.put(flag.name(), flag);
      for (String alias : flag.aliases()) {
        flags.put(alias, flag);
      }
    }
    rest = new ArrayDeque<>(args);
  }

  public static Parsed parse(List<Flag> table, List<String> args) {
    GoFlagParser parser = new GoFlagParser(table, args);
    while (!parser.rest.isEmpty()) {
      parser.read(parser.rest.remove());
    }
    return new Parsed(Map.copyOf(parser.values), parser.help, List.copyOf(parser.problems));
  }

  private void read(String arg) {
    if (arg.equals("--")) {
      if (!rest.isEmpty()) {
        problems.add(
            "Nothing after -- is read as a flag, so "
                + UserText.show(String.join(" ", rest))
                + " would be ignored. Remove the --.");
        rest.clear();
      }
      return;
    }
    if (!isFlag(arg)) {
      stray(arg);
      return;
    }
    String body = arg.substring(arg.startsWith("--") ? 2 : 1);
    if (body.startsWith("-") || body.startsWith("=")) {
      problems.add(UserText.show(arg) + " is not flag syntax. Write -name=value.");
      return;
    }
    int equals = body.indexOf('=');
    String name = equals < 0 ? body : body.substring(0, equals);
    Flag flag = flags.get(name);
    if (flag == null) {
      unknown(arg, name, equals >= 0);
    } else if (equals >= 0) {
      set(flag, body.substring(equals + 1));
    } else if (flag.type() == Flag.Type.BOOL) {
      bareBoolean(flag, name);
    } else if (rest.isEmpty()) {
      problems.add("-" + name + " needs a value. Write -" + name + "=" + flag.argument() + ".");
    } else {
      set(flag, rest.remove());
    }
  }

  private static boolean isFlag(String arg) {
    return arg.length() > 1 && arg.startsWith("-");
  }

  private void bareBoolean(Flag flag, String name) {
    if (rest.isEmpty() || isFlag(rest.element())) {
      set(flag, "true");
      return;
    }
    String word = rest.remove();
    Optional<Boolean> meant = GoLiterals.bool(word);
    String remedy =
        meant.isPresent() ? "-" + name + "=" + meant.get() : "-" + name + "=true or =false";
    problems.add(
        "-"
            + name
            + " "
            + UserText.show(word)
            + ": a Boolean flag takes its value only after an equals sign. Write "
            + remedy
            + ".");
    if (meant.isPresent()) {
      set(flag, word);
    }
  }

  private void set(Flag flag, String value) {
    boolean wellFormed =
        switch (flag.type()) {
          case BOOL -> GoLiterals.bool(value).isPresent();
          case INT -> GoLiterals.integer(value).isPresent();
          case UINT -> GoLiterals.unsigned(value).isPresent();
          case STRING -> true;
        };
    if (wellFormed) {
      values.put(flag.name(), value);
    } else if (value.contains(" -")) {
      problems.add(flag.with(value) + " holds several flags. Pass each as its own argument.");
    } else if (flag.type() == Flag.Type.BOOL) {
      problems.add(flag.with(value) + " is not a Boolean. Use true or false.");
    } else {
      String range = flag.min() < flag.max() ? " " + flag.range() : "";
      problems.add(flag.with(value) + " is not valid. Use a whole number" + range + ".");
    }
  }

  private void unknown(String arg, String name, boolean hasValue) {
    if (name.equals("h") || name.equals("help")) {
      help = true;
      return;
    }
    Optional<String> meant = UserText.nearest(name, flags.keySet());
    String remedy = "Run with -h for the list of flags.";
    if (name.contains(" ")) {
      remedy = "Write -name=value, and pass each flag as its own argument.";
    } else if (meant.isPresent()) {
      remedy = "Did you mean -" + meant.get() + "?";
    }
    problems.add(UserText.show(arg) + " is not a known flag. " + remedy);
    // What follows is most likely its value, and no second mistake.
    if (!hasValue
        && !rest.isEmpty()
        && (!isFlag(rest.element()) || GoLiterals.integer(rest.element()).isPresent())) {
      rest.remove();
    }
  }

  private void stray(String arg) {
    int equals = arg.indexOf('=');
    Optional<String> meant =
        UserText.nearest(equals < 0 ? arg : arg.substring(0, equals), flags.keySet());
    problems.add(
        UserText.show(arg)
            + " is not a flag, and this program takes only flags. "
            + (meant.isPresent()
                ? "Did you mean -" + meant.get() + ", with a plain hyphen in front?"
                : "Remove it, or write it as -name=value."));
  }
}
