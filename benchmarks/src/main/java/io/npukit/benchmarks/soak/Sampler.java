package io.npukit.benchmarks.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the plugin's entry in {@code /proc} and scrapes its metrics, once a second. */
final class Sampler {
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final Pattern PORT = Pattern.compile("-metricsAddress are served on port (\\d+)");

  private final Stage stage;
  private final HttpClient http = HttpClient.newHttpClient();
  private final Map<Plugin.Life, URI> page = new HashMap<>();

  Sampler(Stage stage) {
    this.stage = stage;
  }

  List<Reading> run() throws InterruptedException {
    List<Reading> readings = new ArrayList<>();
    do {
      Plugin.Life life = stage.plugin().life();
      if (!life.process().isAlive() && !life.killed().get()) {
        stage.judge().violation("The plugin ended by itself.");
      }
      read(life).ifPresent(readings::add);
      if (life.isInService()) {
        scrape(life);
      }
    } while (stage.course().pause(PERIOD));
    return readings;
  }

  /** Returns nothing for a process that has just ended. */
  private Optional<Reading> read(Plugin.Life life) {
    long pid = life.process().pid();
    boolean launched = life.hasServed().get();
    Path folder = Path.of("/proc", Long.toString(pid));
    try (Stream<Path> open = Files.list(folder.resolve("fd"))) {
      int descriptors = (int) open.count();
      String status = Files.readString(folder.resolve("status"), ISO_8859_1);
      if (launched && (number(status, "Uid", 10) == 0 || number(status, "CapEff", 16) != 0)) {
        stage.judge().violation("The plugin has privileges, so modes do not stop its writes.");
      }
      return Optional.of(
          new Reading(
              stage.course().elapsed(),
              pid,
              (int) number(status, "Threads", 10),
              descriptors,
              number(status, "VmRSS", 10) / 1024.0,
              number(status, "VmHWM", 10) / 1024.0));
    } catch (IOException | UncheckedIOException ended) {
      return Optional.empty();
    }
  }

  private static long number(String status, String field, int radix) throws IOException {
    Matcher line = Pattern.compile("(?m)^" + field + ":\\s+(\\w+)").matcher(status);
    if (!line.find()) {
      throw new IOException("The process has no " + field + " any more");
    }
    return Long.parseLong(line.group(1), radix);
  }

  private void scrape(Plugin.Life life) throws InterruptedException {
    if (!page.containsKey(life)) {
      Matcher port = PORT.matcher(life.process().output());
      if (!port.find()) {
        return;
      }
      page.clear();
      page.put(life, URI.create("http://127.0.0.1:" + port.group(1) + "/metrics"));
    }
    try {
      HttpRequest request = HttpRequest.newBuilder(page.get(life)).timeout(PERIOD).build();
      if (http.send(request, HttpResponse.BodyHandlers.ofString()).body().contains("npu_chip_")) {
        stage.tally().add(Count.SCRAPES);
      }
    } catch (IOException killedOrBusy) {
      // Only the scrapes that succeed are counted.
    }
  }
}
