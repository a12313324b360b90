package io.npukit.e2e.metrics;

import static org.awaitility.Awaitility.await;

import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.metrics.Scrape;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The metrics of one process. */
public record Pages(int port) {
  /** Scrapes until the assertions hold. A scrape that fails is a failure at once. */
  public void eventually(Consumer<Scrape> assertions) {
    await()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(300))
        .atMost(Rig.PATIENCE.multipliedBy(2))
        .untilAsserted(() -> assertions.accept(now()));
  }

  public Scrape now() throws IOException {
    return Scrape.of(port);
  }

  /** Returns each chip that has a holder, as {@code 3 team/trainer/main}. */
  public static List<String> holders(Scrape page) {
    return page.find("npu_chip_info_utilization").stream()
        .map(Scrape.Series::labels)
        .filter(labels -> !labels.get("pod_name").isEmpty())
        .map(
            it ->
                "%s %s/%s/%s"
                    .formatted(
                        it.get("id"),
                        it.get("namespace"),
                        it.get("pod_name"),
                        it.get("container_name")))
        .toList();
  }
}
