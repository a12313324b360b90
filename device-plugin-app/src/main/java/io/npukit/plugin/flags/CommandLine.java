package io.npukit.plugin.flags;

import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.GoFlagParser;
import io.npukit.command.flags.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the command line of {@code device-plugin}. Opens no file and prints nothing. */
public final class CommandLine {
  private CommandLine() {}

  /**
   * Returns what the arguments ask for, or every problem with them. Relative paths are resolved
   * against the working directory.
   *
   * @param machines the names that {@code -simulate} accepts
   */
  public static Outcome parse(List<String> args, List<String> machines) {
    if (holdsAKubeConfig(args)) {
      return new Outcome.Invalid(
          List.of(
              "-kubeConfig got what looks like a file's content, so it is not repeated here. Give the file's name."));
    }
    GoFlagParser.Parsed parsed = GoFlagParser.parse(PluginFlags.all(), args);
    if (parsed.help()) {
      return new Outcome.Help(HelpText.of(machines));
    }
    FlagValues values = new FlagValues(parsed);
    if (parsed.problems().isEmpty() && values.bool(PluginFlags.VERSION)) {
      return new Outcome.Version();
    }
    values.requireDefaults(PluginFlags.UNSUPPORTED);
    Settings settings = new SettingsReader(values).read(machines);

    // Without effect, but a value that the vendor's plugin refuses is still a mistake.
    values.choice(PluginFlags.MODE, List.of("ascend310", "ascend310P", "ascend910"));
    values.number(PluginFlags.LINKDOWN_TIMEOUT);
    values.number(PluginFlags.THIRD_PARTY_SCAN_DELAY);

    return values.problems().isEmpty()
        ? new Outcome.Run(settings, notes(values, settings))
        : new Outcome.Invalid(values.problems());
  }

  /** Returns the settings that the arguments come nearest to: a bad value reads as the default. */
  public static Settings nearest(List<String> args, List<String> machines) {
    return new SettingsReader(new FlagValues(GoFlagParser.parse(PluginFlags.all(), args)))
        .read(machines);
  }

  private static List<String> notes(FlagValues values, Settings settings) {
    List<String> notes = new ArrayList<>(values.notesOnIdle(PluginFlags.WITHOUT_EFFECT));
    if (!values.bool(PluginFlags.AUTO_STOWING) && !values.bool(PluginFlags.VOLCANO_TYPE)) {
      notes.add(values.noEffect(PluginFlags.AUTO_STOWING, "It applies only in Volcano mode"));
    }
    if (values.isGiven(PluginFlags.HEALTHZ_ADDRESS) && !values.bool(PluginFlags.ENABLE_HEALTHZ)) {
      notes.add(
          values.noEffect(PluginFlags.HEALTHZ_ADDRESS, "It applies only with -enable-healthz"));
    }
    Features features = settings.features();
    if (features.edge() && values.isGiven(PluginFlags.LOG_FILE)) {
      notes.add(values.noEffect(PluginFlags.LOG_FILE, "With -fdFlag the log goes to -edgeLogFile"));
    }
    if (!features.edge() && values.isGiven(PluginFlags.EDGE_LOG_FILE)) {
      notes.add(values.noEffect(PluginFlags.EDGE_LOG_FILE, "It applies only with -fdFlag"));
    }
    if (settings.observeOnly() && features.hotReset()) {
      notes.add(values.noEffect(PluginFlags.HOT_RESET, "An observer resets nothing"));
    }
    if (settings.observeOnly() && features.dynamicVnpus()) {
      notes.add(values.noEffect(PluginFlags.PRESET_VIRTUAL_DEVICE, "An observer makes no vNPUs"));
    }
    return notes;
  }

  /** Unquoted, the content would be spread over the arguments that follow the flag. */
  private static boolean holdsAKubeConfig(List<String> args) {
    return args.stream()
        .dropWhile(arg -> !arg.toLowerCase(Locale.ROOT).contains("-kubeconfig"))
        .anyMatch(UserText::looksLikeContent);
  }
}
