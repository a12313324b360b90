package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.await;
import static io.npukit.dcmi.Rig.value;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_FUNCTIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.dcmi.Telemetry.Unit;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class TelemetryDeadlinesTest {
  private static final String TEMPERATURE = "dcmi_get_device_temperature";
  private static final Duration INSTANT = Duration.ofNanos(1);

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aHungMeasurementHoldsUpNoQueryOfTheSameFunctionAndChip() throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    Telemetry hasty = rig.open(INSTANT).telemetry();
    Driver driver = rig.open(Duration.ofHours(1));
    ChipAddress chip = rig.address(3);
    library.hang(ALL_FUNCTIONS, 3);
    hasty.health(chip);
    hasty.faultCodes(chip);
    hasty.networkHealthy(chip);
    hasty.processes(chip);
    hasty.hbm(chip);
    hasty.hccsCounters(chip);
    await().until(() -> library.hungCalls() == 6);

    // Each query must enter the library while the measurements are still in it.
    List<CompletableFuture<Reading<?>>> queries =
        List.of(
            inBackground(() -> driver.health(chip)),
            inBackground(() -> driver.faultCodes(chip)),
            inBackground(() -> driver.networkHealthy(chip)),
            inBackground(() -> driver.processCount(chip)),
            inBackground(() -> driver.hbmMegabytes(chip)),
            inBackground(() -> driver.vnpus(chip)));
    await().until(() -> library.hungCalls() == 12);
    library.release(ALL_FUNCTIONS, ALL_CHIPS);
    assertThat(queries).map(CompletableFuture::join).hasOnlyElementsOfType(Reading.Value.class);
  }

  @Test
  void aHungKindHoldsUpNoOtherKindOfTheSameFunction() throws Exception {
    SimulatedLibrary library = rig.install("A3-16", "dcmi_get_device_multi_utilization_rate");
    Telemetry hasty = rig.open(INSTANT).telemetry();
    Driver driver = rig.open(Duration.ofHours(1));
    ChipAddress chip = rig.address(3);
    library.hang(SimulatedLibrary.SIO_ERRORS, 3);
    library.hang(SimulatedLibrary.HBM_RATE, 3);
    hasty.sioErrors(chip);
    hasty.hbmUtilization(chip);
    await().until(() -> library.hungCalls() == 2);

    assertThat(driver.telemetry().sioErrors(chip))
        .isEqualTo(new Reading.Stalled<>(Binding.DEVICE_INFO));
    assertThat(value(driver.telemetry().hccsCounters(chip))).hasSize(7);
    assertThat(value(driver.telemetry().utilization(chip).get(Unit.AI_CORE))).isEqualTo(13);
    assertThat(value(driver.vnpus(chip))).isEmpty();
  }

  @Test
  void telemetryThatHasUsedUpItsThreadsLeavesHealthItsOwn() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Telemetry hasty = rig.open(INSTANT).telemetry();
    Driver driver = rig.open(Duration.ofHours(1));
    library.hang(Binding.HEALTH, ALL_CHIPS);
    for (int card = 0; card < 256; card++) {
      hasty.health(new ChipAddress(new CardId(1000 + card), 0));
    }

    assertThat(driver.telemetry().health(rig.address(0))).isInstanceOf(Reading.Stalled.class);
    CompletableFuture<Reading<?>> health = inBackground(() -> driver.health(rig.address(0)));
    await().until(() -> library.hungCalls() == 257);
    library.release(ALL_FUNCTIONS, ALL_CHIPS);
    assertThat(health.join()).isEqualTo(new Reading.Value<>(Severity.NONE));
  }

  @Test
  void healthDoesNotWaitBehindARescanThatWaitsForTelemetry() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    try (Driver driver =
        rig.builder().deadline(Duration.ofHours(1)).initDeadline(Duration.ofHours(1)).open()) {
      library.hang(TEMPERATURE, 0);
      CompletableFuture<Reading<?>> celsius =
          inBackground(() -> driver.telemetry().celsius(rig.address(0)));
      await().until(() -> library.hungCalls() == 1);
      CompletableFuture<Reading<Inventory>> rescan = new CompletableFuture<>();
      Thread scanner = new Thread(() -> rescan.complete(driver.rescan()));
      scanner.start();
      await().until(() -> scanner.getState() == Thread.State.TIMED_WAITING);

      assertThat(value(driver.health(rig.address(0)))).isEqualTo(Severity.NONE);
      library.release(TEMPERATURE, 0);
      assertThat(celsius.join()).isEqualTo(new Reading.Value<>(40));
      assertThat(value(rescan.join()).chips()).hasSize(4);
    }
  }

  @Test
  void aStallOfTheRatesSparesTheUnitsThatTheChipLacks() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver driver = rig.open(Rig.SHORT);
    value(driver.scan());
    library.hang(SimulatedLibrary.AI_CORE_RATE, 0);

    assertThat(driver.telemetry().utilization(rig.address(0)).values())
        .map(Object::getClass)
        .isEqualTo(
            List.of(
                Reading.Stalled.class,
                Reading.Unsupported.class,
                Reading.Unsupported.class,
                Reading.Unsupported.class));
  }

  @Test
  void theWindowIsAddedToTheDeadline() throws Exception {
    rig.install("A2-8");
    Telemetry telemetry = rig.open(Rig.SHORT).telemetry();
    Duration pcie = Duration.ofSeconds(2);
    Duration hccs = Duration.ofSeconds(1);

    long began = System.nanoTime();
    assertThat(telemetry.pcieBandwidth(rig.address(0), pcie)).isInstanceOf(Reading.Value.class);
    assertThat(value(telemetry.hccsBandwidth(rig.address(0), hccs)).window()).isEqualTo(hccs);
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(pcie.plus(hccs));
  }

  @Test
  void aWindowOutsideTheDriversRangeIsRejected() throws Exception {
    rig.install("A2-8");
    ChipAddress chip = rig.address(0);

    for (Driver driver : List.of(rig.open(), SimulatedDriver.of("A2-8"))) {
      for (Duration window : List.of(Duration.ofNanos(999_999), Duration.ofMillis(1001))) {
        assertThatThrownBy(() -> driver.telemetry().hccsBandwidth(chip, window))
            .isInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining("1 to 1000 ms");
      }
      for (Duration window : List.of(Duration.ZERO, Duration.ofMillis(2001))) {
        assertThatThrownBy(() -> driver.telemetry().pcieBandwidth(chip, window))
            .isInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining("1 to 2000 ms");
      }
    }
  }

  private static CompletableFuture<Reading<?>> inBackground(Supplier<Reading<?>> query) {
    return CompletableFuture.supplyAsync(query, task -> new Thread(task).start());
  }
}
