package io.npukit.cli.doctor;

import io.npukit.plugin.flags.ForeignWords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The plugin's command line, out of the shell, manifest or unit file that wraps it. Pure.
 *
 * @param flags without the words that the plugin has no use for
 * @param variables those of the plugin's own that the line sets before the program
 */
record PluginLine(List<String> flags, Map<String, String> variables) {
  private static final int DEEPEST_WRAPPING = 4;
  private static final Pattern PROGRAM =
      Pattern.compile("(ExecStart=[-@+!:]*)?([^\\s=]*/)?device-plugin");
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?:Environment=)?(NODE_NAME|ASCEND_DOCKER_RUNTIME|KUBECONFIG|LD_LIBRARY_PATH)=([^$\\s]*)");

  /** Throws {@link IllegalArgumentException}, which never quotes the words, if they hold none. */
  static PluginLine of(List<String> words) {
    return find(words, Map.of(), 0)
        .or(() -> flagsAlone(words))
        .map(line -> new PluginLine(ForeignWords.hide(line.flags()), line.variables()))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The words after -- are no command line of the plugin. Start them with device-plugin, or with a flag."));
  }

  private static Optional<PluginLine> find(
      List<String> words, Map<String, String> outer, int depth) {
    Map<String, String> variables = new HashMap<>(outer);
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      Matcher variable = VARIABLE.matcher(word);
      if (PROGRAM.matcher(word).matches()) {
        return Optional.of(new PluginLine(command(words.subList(at + 1, words.size())), variables));
      } else if (variable.matches()) {
        variables.put(variable.group(1), variable.group(2));
      } else if (depth < DEEPEST_WRAPPING && word.contains("device-plugin")) {
        Optional<PluginLine> inner = find(ShellWords.of(word), variables, depth + 1);
        if (inner.isPresent()) {
          // Flags may follow a quoted string on the doctor's own command line.
          List<String> flags = new ArrayList<>(inner.get().flags());
          flags.addAll(depth == 0 ? command(words.subList(at + 1, words.size())) : List.of());
          return Optional.of(new PluginLine(flags, inner.get().variables()));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<PluginLine> flagsAlone(List<String> words) {
    List<String> flags = command(words.size() == 1 ? ShellWords.of(words.get(0)) : words);
    return flags.isEmpty() || !flags.get(0).startsWith("-")
        ? Optional.empty()
        : Optional.of(new PluginLine(flags, Map.of()));
  }

  private static List<String> command(List<String> words) {
    return words.stream().takeWhile(word -> !word.equals(ShellWords.END)).toList();
  }
}
