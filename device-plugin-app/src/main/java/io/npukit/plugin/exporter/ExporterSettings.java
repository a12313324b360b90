package io.npukit.plugin.exporter;

import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.Version;
import io.npukit.command.logging.LogSettings;
import io.npukit.metrics.MetricsSettings;
import io.npukit.plugin.http.Throttle;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the exporter's command line asks for, checked.
 *
 * @param address unresolved
 */
record ExporterSettings(
    InetSocketAddress address,
    Optional<Integer> healthzPort,
    Limits limits,
    MetricsSettings metrics,
    Path stateDir,
    Optional<String> simulate,
    Optional<String> trustOwner,
    LogSettings log) {
  private static final Pattern RATE = Pattern.compile("([1-9][0-9]{0,2})/([1-9][0-9]{0,2})");
  private static final String OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";

  record Limits(int atOnce, int ofOneClient, int connections, Throttle.Rate rate, int clients) {}

  /** Reads the flags. The result counts only if no problem was recorded. */
  static ExporterSettings read(FlagValues values, List<String> machines) {
    Path hostRoot = absolute(values.givenPath(ExporterFlags.HOST_ROOT).orElse(Path.of("/")));
    int port = (int) values.number(ExporterFlags.PORT);
    values.choice(ExporterFlags.CONTAINER_MODE, List.of("docker", "containerd", "isula"));
    values.number(ExporterFlags.RESET_TIMEOUT);
    values.requireDefaults(ExporterFlags.UNSUPPORTED);
    return new ExporterSettings(
        InetSocketAddress.createUnresolved(ip(values), port),
        healthzPort(values, port),
        new Limits(
            (int) values.number(ExporterFlags.CONCURRENCY),
            (int) values.number(ExporterFlags.CLIENT_LIMIT),
            (int) values.number(ExporterFlags.CONNECTIONS),
            rate(values),
            (int) values.number(ExporterFlags.CACHE_SIZE)),
        new MetricsSettings(
            hostRoot,
            Version.text(),
            false,
            Optional.of(Duration.ofSeconds(values.number(ExporterFlags.UPDATE_TIME)))
                .filter(interval -> !interval.isZero()),
            Duration.ofMillis(values.number(ExporterFlags.PCIE_WINDOW)),
            Duration.ofMillis(values.number(ExporterFlags.HCCS_WINDOW)),
            values.hostPath(ExporterFlags.DRIVER_ROOT),
            values.bool(ExporterFlags.METRICS_HCCN)),
        absolute(
            values
                .givenPath(ExporterFlags.STATE_DIR)
                .orElse(ExporterFlags.STATE_DIR.defaultUnder(hostRoot))),
        Optional.of(values.choice(ExporterFlags.SIMULATE, machines)).filter(it -> !it.isEmpty()),
        values.user(ExporterFlags.TRUST_OWNER),
        new LogSettings(
            values
                .givenLogFile(ExporterFlags.LOG_FILE)
                .orElse(ExporterFlags.LOG_FILE.defaultUnder(hostRoot)),
            (int) values.number(ExporterFlags.LOG_LEVEL),
            (int) values.number(ExporterFlags.MAX_AGE),
            (int) values.number(ExporterFlags.MAX_BACKUPS)));
  }

  private static String ip(FlagValues values) {
    String ip = values.text(ExporterFlags.IP);
    if (!isIpAddress(ip)) {
      values.reject(
          ExporterFlags.IP, "is no IP address. Write -ip=0.0.0.0 to listen on every interface.");
    }
    return ip;
  }

  /** Looks up no name, as {@code InetAddress} would. */
  private static boolean isIpAddress(String text) {
    try {
      return text.matches(OCTET + "(\\." + OCTET + "){3}")
          || (text.matches("[0-9A-Fa-f:.]+") && new URI("//[" + text + "]").getHost() != null);
    } catch (URISyntaxException e) {
      return false;
    }
  }

  private static Optional<Integer> healthzPort(FlagValues values, int metricsPort) {
    int port = (int) values.number(ExporterFlags.HEALTHZ_PORT);
    boolean enabled = values.bool(ExporterFlags.ENABLE_HEALTHZ);
    if (enabled && port == metricsPort) {
      values.reject(ExporterFlags.HEALTHZ_PORT, "is -port too. Change one of them.");
    }
    return enabled ? Optional.of(port) : Optional.empty();
  }

  private static Throttle.Rate rate(FlagValues values) {
    Matcher rate = RATE.matcher(values.text(ExporterFlags.RATE));
    if (!rate.matches()) {
      values.reject(
          ExporterFlags.RATE,
          "is no rate. Write requests/seconds, each from 1 to 999, as in 20/1.");
      return new Throttle.Rate(1, Duration.ofSeconds(1));
    }
    return new Throttle.Rate(
        Integer.parseInt(rate.group(1)), Duration.ofSeconds(Integer.parseInt(rate.group(2))));
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
