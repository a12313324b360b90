package io.npukit.plugin.flags;

import io.npukit.command.flags.Flag;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides the words of a command line that the plugin has no use for, and that may be secrets. */
public final class ForeignWords {
  /** Dashes of any kind, a name, and what may follow it. */
  private static final Pattern NAMED =
      Pattern.compile("([\\p{Pd}\\u2212]{0,3})([\\w.-]{1,40})(?:([= ]).*)?", Pattern.DOTALL);

  private static final Pattern HARMLESS = Pattern.compile("(?i)--?|[01tf]|true|false|yes|no");

  private ForeignWords() {}

  /**
   * Returns arguments that mean the same and have the same mistakes. An unknown flag keeps its name
   * but not its value, and a stray word becomes its position, as in {@code [word:3]}.
   */
  public static List<String> hide(List<String> args) {
    List<String> shown = new ArrayList<>();
    boolean isValue = false;
    for (String arg : args) {
      Matcher named = NAMED.matcher(arg);
      if (isValue || HARMLESS.matcher(arg).matches()) {
        shown.add(arg);
        isValue = false;
      } else if (named.matches() && (arg.startsWith("-") || flag(named.group(2)).isPresent())) {
        Optional<Flag> known = flag(named.group(2));
        boolean bare = named.group(3) == null;
        shown.add(bare || known.isPresent() ? arg : arg.substring(0, named.end(3)) + "[removed]");
        isValue = bare && known.filter(flag -> flag.type() != Flag.Type.BOOL).isPresent();
      } else {
        shown.add("[word:" + (shown.size() + 1) + "]");
      }
    }
    return List.copyOf(shown);
  }

  private static Optional<Flag> flag(String name) {
    return PluginFlags.all().stream()
        .filter(flag -> flag.name().equals(name) || flag.aliases().contains(name))
        .findFirst();
  }
}
