package io.npukit.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.dcmi.Dcmi;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.ledger.Tenant;
import io.npukit.testkit.dcmi.SimulatedHccnTool;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.metrics.Scrape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;

/** The metrics of a live node, through JNA and the simulated library, sampled each second. */
final class Bench implements AutoCloseable {
  static final Duration WINDOW = Duration.ofMillis(3);

  final SimulatedLibrary library;
  final LiveNode node;
  final Set<Tenant> tenants = new CopyOnWriteArraySet<>();
  private final NodeMetrics metrics;

  Bench(Path root, String machine) throws IOException {
    this(root, machine, library -> {});
  }

  Bench(Path root, String machine, Consumer<SimulatedLibrary> beforeStart) throws IOException {
    library = SimulatedLibrary.create(machine);
    SimulatedHost.layOut(root, library.machine());
    SimulatedHccnTool.install(root);
    beforeStart.accept(library);
    node =
        LiveNode.start(
            NodeSettings.defaults().withHostRoot(root).withPollPeriod(Duration.ofMillis(300)),
            Dcmi.builder().libraryPath(library.directory().toString()).trustOwner(library.owner())
                ::open);
    metrics =
        NodeMetrics.start(
            node,
            new MetricsSettings(
                root,
                "v1",
                true,
                Optional.of(Duration.ofSeconds(1)),
                WINDOW,
                WINDOW,
                Optional.empty(),
                true),
            () -> tenants,
            Optional::empty);
  }

  Scrape scrape() throws IOException {
    Page page = metrics.scrape();
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    page.writeTo(text);
    assertThat(page.length()).isEqualTo(text.size());
    return Scrape.parse(text.toString(UTF_8));
  }

  /** Every scrape on the way must be a sound page, too. */
  void eventually(Consumer<Scrape> check) {
    await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> check.accept(scrape()));
  }

  @Override
  public void close() {
    metrics.close();
    node.close();
    assertThat(library.violations()).isEmpty();
    library.close();
  }
}
