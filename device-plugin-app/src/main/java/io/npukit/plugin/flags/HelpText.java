package io.npukit.plugin.flags;

import io.npukit.command.flags.FlagHelp;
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
    FlagHelp.describe(text, PluginFlags.WORKING);
    text.append("\nMachines for -simulate:\n  ").append(String.join(", ", machines)).append('\n');
    FlagHelp.describeIdle(text, PluginFlags.WITHOUT_EFFECT, PluginFlags.UNSUPPORTED);
    return text.toString();
  }
}
