package io.npukit.plugin.flags;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.ListenAddress;
import io.npukit.command.flags.UserText;
import io.npukit.command.logging.LogSettings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Turns the working flags into settings. The result counts only if no problem was recorded. */
final class SettingsReader {
  private static final int MAX_PHYSICAL_ID = 255;
  private static final int MIN_HEALTHZ_PORT = 1025;

  private final FlagValues values;

  SettingsReader(FlagValues values) {
    this.values = values;
  }

  Settings read(List<String> machines) {
    Path hostRoot = absolute(values.givenPath(PluginFlags.HOST_ROOT).orElse(Path.of("/")));
    Path stateDir =
        values
            .givenPath(PluginFlags.STATE_DIR)
            .orElse(PluginFlags.STATE_DIR.defaultUnder(hostRoot));
    Optional<InetSocketAddress> metricsAddress =
        ListenAddress.read(values, PluginFlags.METRICS_ADDRESS);
    boolean volcano = values.bool(PluginFlags.VOLCANO_TYPE);
    boolean observeOnly = values.bool(PluginFlags.OBSERVE_ONLY);
    Features features = FeaturesReader.read(values);
    return new Settings(
        hostRoot,
        values.hostPath(PluginFlags.DRIVER_ROOT),
        absolute(stateDir),
        unlessEmpty(values.choice(PluginFlags.SIMULATE, machines)),
        values.bool(PluginFlags.USE_ASCEND_DOCKER),
        Injection.valueOf(
            constant(PluginFlags.DEVICE_INJECTION, "auto", "runtime", "nodes", "cdi")),
        PlacementPolicy.valueOf(constant(PluginFlags.PLACEMENT, "compact", "vendor")),
        values.choice(PluginFlags.ILLEGAL_PLACEMENT, List.of("warn", "reject")).equals("reject"),
        values.bool(PluginFlags.NUMA_HINTS),
        excludedDevices(),
        Duration.ofSeconds(values.number(PluginFlags.LIST_WATCH_PERIOD)),
        Duration.ofSeconds(values.number(PluginFlags.DEVICE_RESET_TIMEOUT)),
        metricsAddress,
        values.bool(PluginFlags.METRICS_HCCN),
        healthzPort(metricsAddress),
        values.user(PluginFlags.TRUST_OWNER),
        kubeConfig(),
        volcano,
        volcano && !values.bool(PluginFlags.AUTO_STOWING),
        values.choice(PluginFlags.SERVER_ID, List.of("nodeIP", "podUID")).equals("podUID"),
        observeOnly,
        values.bool(PluginFlags.DRA),
        features,
        new LogSettings(
            logFile(hostRoot, features.edge(), observeOnly),
            (int) values.number(PluginFlags.LOG_LEVEL),
            (int) values.number(PluginFlags.MAX_AGE),
            (int) values.number(PluginFlags.MAX_BACKUPS)));
  }

  private Path logFile(Path hostRoot, boolean edge, boolean observeOnly) {
    // Both are read, since a bad value is a mistake in either.
    Optional<Path> plainFile = values.givenLogFile(PluginFlags.LOG_FILE);
    Optional<Path> edgeFile = values.givenLogFile(PluginFlags.EDGE_LOG_FILE);
    Path usual = (edge ? PluginFlags.EDGE_LOG_FILE : PluginFlags.LOG_FILE).defaultUnder(hostRoot);
    // The running plugin writes the usual file, and rotates it.
    return (edge ? edgeFile : plainFile)
        .orElse(observeOnly ? usual.resolveSibling("npukit-observer.log") : usual);
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  private static Optional<String> unlessEmpty(String text) {
    return text.isEmpty() ? Optional.empty() : Optional.of(text);
  }

  private String constant(Flag flag, String... choices) {
    return values.choice(flag, List.of(choices)).toUpperCase(Locale.ROOT);
  }

  private Set<Integer> excludedDevices() {
    String text = values.text(PluginFlags.EXCLUDE_DEVICES);
    Set<Integer> ids = new HashSet<>();
    if (text.isEmpty()) {
      return ids;
    }
    for (String item : text.split(",", -1)) {
      String id = item.strip();
      // A leading zero is refused: the other flags would read it as octal.
      if (!id.matches("0|[1-9][0-9]{0,2}") || Integer.parseInt(id) > MAX_PHYSICAL_ID) {
        values.reject(
            PluginFlags.EXCLUDE_DEVICES,
            "holds "
                + UserText.show(id)
                + ", which is not a physical ID. List numbers from 0 to 255, such as 0,3.");
        break;
      }
      ids.add(Integer.parseInt(id));
    }
    return ids;
  }

  private OptionalInt healthzPort(Optional<InetSocketAddress> metricsAddress) {
    boolean enabled = values.bool(PluginFlags.ENABLE_HEALTHZ);
    if (!enabled && !values.isGiven(PluginFlags.HEALTHZ_ADDRESS)) {
      return OptionalInt.empty();
    }
    int port = ListenAddress.port(values.text(PluginFlags.HEALTHZ_ADDRESS)).orElse(0);
    if (port < MIN_HEALTHZ_PORT) {
      values.reject(
          PluginFlags.HEALTHZ_ADDRESS, "is not valid. Give a port alone, from 1025 to 65535.");
    } else if (enabled && metricsAddress.isPresent() && metricsAddress.get().getPort() == port) {
      values.reject(
          PluginFlags.HEALTHZ_ADDRESS, "is the port of -metricsAddress too. Change one of them.");
    }
    return enabled ? OptionalInt.of(port) : OptionalInt.empty();
  }

  private Optional<Path> kubeConfig() {
    // A unit file that fills the flag from an unset variable passes the default, which is empty.
    return values.text(PluginFlags.KUBE_CONFIG).isEmpty()
        ? Optional.empty()
        : values.givenPath(PluginFlags.KUBE_CONFIG).map(Path::toAbsolutePath);
  }
}
