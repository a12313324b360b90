package io.npukit.command.flags;

import java.util.List;

/** The list of flags in the answer to {@code -h}. */
public final class FlagHelp {
  private FlagHelp() {}

  /** Appends two lines for each flag: how it is written, and what it does. */
  public static void describe(StringBuilder text, List<Flag> flags) {
    for (Flag flag : flags) {
      text.append("  -").append(flag.name());
      if (!flag.argument().isEmpty()) {
        text.append('=').append(flag.argument());
      }
      for (String alias : flag.aliases()) {
        text.append(", -").append(alias);
      }
      if (!flag.defaultValue().isEmpty()) {
        String range = flag.min() < flag.max() ? flag.range() + "; " : "";
        text.append("  (").append(range).append("default ").append(flag.defaultValue()).append(')');
      }
      text.append("\n      ").append(flag.usage()).append('\n');
    }
  }

  /** Appends the vendor's flags that do nothing here, and those that take only their default. */
  public static void describeIdle(StringBuilder text, List<Flag> ignored, List<Flag> unsupported) {
    text.append("\nAccepted, but without effect:\n");
    describe(text, ignored);
    text.append("\nAccepted only with the value shown, because this version lacks the feature:\n");
    for (Flag flag : unsupported) {
      text.append("  %-28s%s\n".formatted(flag.with(flag.defaultValue()), flag.usage()));
    }
  }
}
