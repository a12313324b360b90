package io.npukit.plugin.flags;

import java.util.List;

/** The answer to {@code -h}. */
final class HelpText {
  private HelpText() {}

  static String of(List<String> machines) {
    StringBuilder text =
        new StringBuilder(
            """
            Usage: device-plugin [flags]

            Offers this node's Ascend NPUs to the kubelet.
            Write -flag=value. A Boolean flag alone means true.

            Flags:
            """);
    describe(text, PluginFlags.WORKING);
    text.append("\nMachines for -simulate:\n  ").append(String.join(", ", machines)).append('\n');
    text.append("\nAccepted, but without effect:\n");
    describe(text, PluginFlags.WITHOUT_EFFECT);
    text.append("\nAccepted only with the value shown, because this version lacks the feature:\n");
    for (Flag flag : PluginFlags.UNSUPPORTED) {
      text.append("  %-28s%s\n".formatted(flag.with(flag.defaultValue()), flag.usage()));
    }
    return text.toString();
  }

  private static void describe(StringBuilder text, List<Flag> flags) {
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
}
