package io.npukit.node;

import static io.npukit.node.Availability.AVAILABLE;
import static io.npukit.node.Availability.WITHDRAWN;
import static io.npukit.node.TestNode.SEPARATE;
import static io.npukit.node.TestNode.id;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.dcmi.DriverException;
import io.npukit.dcmi.SimulatedDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveNodeTest {
  private static final Duration PATIENCE = ofSeconds(60);

  @TempDir Path root;

  @Test
  void eventsMoveHealthBothWaysWithoutWaitingForAPoll() {
    SimulatedDriver driver = SimulatedDriver.of("910-8");
    try (LiveNode node = start(Duration.ofHours(1), () -> driver)) {
      AtomicReference<NodeSnapshot> watched = new AtomicReference<>(node.snapshot());
      node.watch("test", () -> watched.set(node.snapshot()));
      awaitChip3(watched::get, AVAILABLE);

      driver.raise(id(3), SEPARATE);
      awaitChip3(watched::get, WITHDRAWN);
      driver.clear(id(3), SEPARATE);
      awaitChip3(watched::get, AVAILABLE);
    }
  }

  @Test
  void aDriverWithoutEventsIsPolled() {
    SimulatedDriver driver = SimulatedDriver.of("300I-16");
    driver.raise(id(3), SEPARATE);
    try (LiveNode node = start(ofMillis(50), () -> driver)) {
      awaitChip3(node::snapshot, WITHDRAWN);
      driver.clear(id(3), SEPARATE);
      awaitChip3(node::snapshot, AVAILABLE);
    }
  }

  @Test
  void aMissingLibraryMeansNoNpusUntilTheHostShowsOneAndIsTriedUntilItLoads() throws IOException {
    AtomicBoolean installed = new AtomicBoolean();
    DriverSource source =
        () -> {
          if (!installed.get()) {
            throw new DriverException(DriverException.Kind.NOT_FOUND, "No libdcmi.so.");
          }
          return SimulatedDriver.of("910-8");
        };
    try (LiveNode node = start(ofMillis(10), source)) {
      awaitDriver(node, DriverStatus.Condition.NO_NPUS);

      Files.createFile(Files.createDirectory(root.resolve("dev")).resolve("davinci0"));
      awaitDriver(node, DriverStatus.Condition.BROKEN);
      assertThat(node.snapshot().driver().detail()).contains("/dev/davinci0", "No libdcmi.so.");

      installed.set(true);
      awaitChip3(node::snapshot, AVAILABLE);
    }
  }

  private LiveNode start(Duration period, DriverSource source) {
    return LiveNode.start(
        NodeSettings.defaults()
            .withHostRoot(root)
            .with(NodeSettings.Option.SIMULATED, true)
            .withPollPeriod(period),
        source);
  }

  private static void awaitDriver(LiveNode node, DriverStatus.Condition condition) {
    await().atMost(PATIENCE).until(() -> node.snapshot().driver().condition(), condition::equals);
  }

  private static void awaitChip3(Supplier<NodeSnapshot> node, Availability availability) {
    await()
        .atMost(PATIENCE)
        .until(
            () -> node.get().chip(id(3)).map(ChipStatus::availability),
            Optional.of(availability)::equals);
  }
}
