package io.npukit.cli.doctor;

import io.npukit.command.flags.UserText;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.node.NodeSettings;
import io.npukit.plugin.Preview;
import io.npukit.plugin.flags.CommandLine;
import io.npukit.plugin.flags.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The node to check, and how its plugin would be run.
 *
 * @param line the plugin's command line, if one was given
 * @param flags those of the line, and the doctor's options that stand for flags
 * @param settings what the flags come nearest to
 * @param timeout how long the driver may take to start
 */
record Patient(
    Optional<PluginLine> line,
    List<String> flags,
    Settings settings,
    Map<String, String> environment,
    User user,
    Instant now,
    Duration timeout) {

  static Patient of(
      List<String> options, Optional<PluginLine> line, Surroundings world, Duration timeout) {
    // The last repeat wins, but a broken line may swallow what follows it.
    List<String> flags = new ArrayList<>(options);
    Map<String, String> environment = new HashMap<>(world.environment());
    line.ifPresent(
        given -> {
          // The flags go on to another process's arguments, and their paths into findings.
          given.flags().forEach(word -> flags.add(UserText.looksLikeContent(word) ? "" : word));
          flags.addAll(options);
          environment.putAll(given.variables());
        });
    return new Patient(
        line, flags, settingsOf(flags), environment, world.user(), world.now(), timeout);
  }

  static Settings settingsOf(List<String> flags) {
    return CommandLine.nearest(flags, SimulatedDriver.machines());
  }

  String mode() {
    if (settings.observeOnly()) {
      return "observer";
    }
    if (settings.dra()) {
      return "dra";
    }
    return settings.volcano() ? "volcano" : "standalone";
  }

  boolean needsApi() {
    return settings.volcano() || settings.dra() || settings.observeOnly();
  }

  NodeSettings node() {
    return Preview.node(settings, environment);
  }

  KubeletPaths kubelet() {
    return KubeletPaths.under(settings.hostRoot());
  }

  /** Returns where a path of the host is for this process. */
  Path host(String path) {
    return settings.hostRoot().resolve(Path.of("/", path).normalize().toString().substring(1));
  }

  String variable(String name) {
    return environment.getOrDefault(name, "");
  }

  @Override
  public String toString() {
    return settings.hostRoot().toString(); // The flags and the environment may hold secrets.
  }
}
