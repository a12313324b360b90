package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.await;
import static io.npukit.dcmi.Rig.value;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_FUNCTIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class DeadlinesTest {
  @RegisterExtension final Rig rig = new Rig();
  private final ExecutorService callers = Executors.newCachedThreadPool();

  @AfterEach
  void stopCallers() {
    callers.shutdownNow();
  }

  @Test
  void aStuckCallCostsOneThreadHoweverOftenItIsRepeatedAndHealsOnRelease() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    library.hang(Binding.FAULT_CODES, 1);
    library.trace();
    Driver hasty = rig.open(Duration.ofMillis(50));
    // Its deadline outlasts the test, so its answers below cannot have waited for it.
    Driver patient = rig.open(Duration.ofHours(1));

    assertThat(hasty.faultCodes(rig.address(1))).isInstanceOf(Reading.Stalled.class);
    for (int i = 0; i < 100; i++) {
      assertThat(patient.faultCodes(rig.address(1)))
          .isEqualTo(new Reading.Stalled<>(Binding.FAULT_CODES));
    }
    await().until(() -> library.hungCalls() == 1);
    assertThat(library.callCount(Binding.FAULT_CODES)).isEqualTo(1);

    library.raiseQuietly(1, 7, 1);
    System.gc();
    library.release(ALL_FUNCTIONS, ALL_CHIPS);
    await()
        .until(
            () ->
                patient
                    .faultCodes(rig.address(1))
                    .equals(new Reading.Value<>(Set.of(new FaultCode(7)))));
  }

  @Test
  void stuckQueriesOnEveryChipLeaveHealthItsThreads() throws Exception {
    SimulatedLibrary library = rig.install("A2-16");
    Driver hasty = rig.open(Duration.ofMillis(1));
    Driver patient = rig.open();
    for (String function :
        List.of(Binding.NETWORK_HEALTH, Binding.PROCESSES, Binding.DEVICE_INFO)) {
      library.hang(function, ALL_CHIPS);
    }
    library.hang(ALL_FUNCTIONS, 0);
    hasty.health(rig.address(0));
    for (int chip = 0; chip < 16; chip++) {
      hasty.networkHealthy(rig.address(chip));
      hasty.processCount(rig.address(chip));
      hasty.vnpus(rig.address(chip));
    }
    await().until(() -> library.hungCalls() == 3 * 16 + 1);

    for (int chip = 1; chip < 16; chip++) {
      assertThat(value(patient.health(rig.address(chip)))).isEqualTo(Severity.NONE);
    }
  }

  @Test
  void concurrentCallersTakeTurnsAndBothGetAnswers() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver driver = rig.open();
    library.hang(Binding.HEALTH, 0);
    Future<Reading<Severity>> first = callers.submit(() -> driver.health(rig.address(0)));
    await().until(() -> library.hungCalls() == 1);
    CompletableFuture<Reading<Severity>> second = new CompletableFuture<>();
    Thread caller = new Thread(() -> second.complete(driver.health(rig.address(0))));
    caller.start();
    await().until(() -> caller.getState() == Thread.State.TIMED_WAITING);

    assertThat(library.hungCalls()).isEqualTo(1);
    library.release(Binding.HEALTH, 0);
    assertThat(List.of(first.get(), second.get())).containsOnly(new Reading.Value<>(Severity.NONE));
  }

  @Test
  void aRescanIsRefusedWhileACallIsStuckAndTheOtherChipsGoOn() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver hasty = rig.open(Duration.ofMillis(1));
    Driver driver = rig.open();
    library.trace();
    library.hang(Binding.NETWORK_HEALTH, 2);
    hasty.networkHealthy(rig.address(2));

    assertThat(driver.rescan()).isEqualTo(new Reading.Stalled<>(Binding.NETWORK_HEALTH));
    assertThat(library.callCount(Binding.INIT)).isZero();
    assertThat(value(driver.health(rig.address(1)))).isEqualTo(Severity.NONE);
    library.release(ALL_FUNCTIONS, ALL_CHIPS);
    await().until(() -> driver.rescan() instanceof Reading.Value);
  }

  @Test
  void rescansGetThroughBusyCallersWithoutOverlappingThem() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver driver = rig.open();
    AtomicBoolean done = new AtomicBoolean();
    List<Future<?>> pollers = new ArrayList<>();
    for (int chip = 0; chip < 4; chip++) {
      ChipAddress address = rig.address(chip);
      pollers.add(
          callers.submit(
              () -> {
                do {
                  value(driver.health(address));
                } while (!done.get());
              }));
    }

    for (int i = 0; i < 20; i++) {
      assertThat(value(driver.rescan()).chips()).hasSize(4);
    }
    done.set(true);
    for (Future<?> poller : pollers) {
      poller.get();
    }
    assertThat(library.violations()).isEmpty();
  }

  @Test
  void noQueryEntersTheDriverWhileAnInitIsStuck() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver driver = rig.open();
    library.hang(Binding.INIT, ALL_CHIPS);
    assertThatThrownBy(() -> rig.builder().initDeadline(Duration.ofMillis(1)).open())
        .isInstanceOf(DriverException.class);

    assertThat(driver.health(rig.address(0))).isEqualTo(new Reading.Stalled<>(Binding.INIT));
    assertThat(driver.scan()).isEqualTo(new Reading.Stalled<>(Binding.INIT));
  }

  @Test
  void anInterruptedCallerGivesUpAndKeepsItsFlag() throws Exception {
    rig.install("910-4").hang(Binding.HEALTH, 0);
    Driver driver = rig.open(Duration.ofHours(1));

    Thread.currentThread().interrupt();
    Reading<Severity> health = driver.health(rig.address(0));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(health).isEqualTo(new Reading.Stalled<>(Binding.HEALTH));
  }

  @Test
  void madeUpAddressesCannotTakeThreadsWithoutLimit() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    library.hang(Binding.PROCESSES, ALL_CHIPS);
    Driver hasty = rig.open(Duration.ofNanos(1));
    Driver patient = rig.open(Duration.ofHours(1));
    for (int card = 0; card < 256; card++) {
      hasty.processCount(new ChipAddress(new CardId(1000 + card), 0));
    }

    assertThat(patient.processCount(rig.address(0))).isInstanceOf(Reading.Stalled.class);
    assertThat(value(patient.health(rig.address(0)))).isEqualTo(Severity.NONE);
  }
}
