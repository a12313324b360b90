package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.await;
import static io.npukit.dcmi.Rig.failed;
import static io.npukit.dcmi.Rig.value;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_FUNCTIONS;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EventsTest {
  private static final long CODE = 0x80E01801L;

  @RegisterExtension final Rig rig = new Rig();
  private final List<FaultEvent> events = new CopyOnWriteArrayList<>();

  @Test
  void eventsArriveInOrderUnderThePhysicalIdAndNoneIsReplayed() throws Exception {
    SimulatedLibrary library = rig.install("310P-high-4");
    library.raise(10, CODE);
    value(rig.open().subscribe(events::add));

    library.raise(16, CODE, 1);
    library.recover(16, CODE);
    library.raiseQuietly(14, CODE, 2);
    library.oneOff(12, CODE, 0);
    library.oneOff(12, CODE, 200);

    await().until(() -> events.size() >= 4);
    assertThat(events)
        .containsExactly(
            event(16, Severity.MINOR, FaultEvent.Kind.RAISED),
            event(16, Severity.MINOR, FaultEvent.Kind.RECOVERED),
            event(12, Severity.NONE, FaultEvent.Kind.ONE_OFF),
            event(12, Severity.CRITICAL, FaultEvent.Kind.ONE_OFF));
  }

  @Test
  void theCallbackSurvivesGarbageCollectionAndAReopenedDriverSharesIt() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    try (Driver first = rig.builder().open()) {
      value(first.subscribe(events::add));
    }
    System.gc();
    value(rig.open().subscribe(events::add));

    for (int chip = 0; chip < 5; chip++) {
      System.gc();
      library.raise(chip, CODE);
      int expected = chip + 1;
      await().until(() -> events.size() >= expected);
    }
    assertThat(chips()).containsExactly(0, 1, 2, 3, 4);
    assertThat(library.subscriptions()).isEqualTo(1);
  }

  @Test
  void eventsFollowLogicIdsThatHaveShifted() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver driver = rig.open();
    value(driver.scan());
    value(driver.subscribe(events::add));
    library.setRemoved(1, true);
    value(driver.rescan());

    library.raise(5, CODE);

    await().untilAsserted(() -> assertThat(chips()).containsExactly(5));
  }

  @Test
  void anEventFromBeforeAShiftIsNeverBlamedOnAnotherChip() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver driver = rig.open();
    value(driver.scan());
    Semaphore proceed = new Semaphore(0);
    value(
        driver.subscribe(
            event -> {
              events.add(event);
              proceed.acquireUninterruptibly();
            }));
    AtomicInteger sent = countEvents(library);
    library.raise(7, CODE);
    library.raise(5, CODE);
    library.raise(0, CODE);
    await().until(() -> sent.get() == 3 && events.size() == 1);

    library.setRemoved(1, true);
    value(driver.rescan());
    proceed.release(3);

    // Chip 5's old logic ID now belongs to chip 6; chip 0 has kept its own.
    await().untilAsserted(() -> assertThat(chips()).containsExactly(7, 0));
  }

  @Test
  void theLastScanNamesAChipThatTheDriverNoLongerCan() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver driver = rig.open(Duration.ofSeconds(10));
    value(driver.scan());
    value(driver.subscribe(events::add));
    library.fail(Binding.PHYSICAL_ID, 3, -8012);
    library.hang(Binding.PHYSICAL_ID, 4);

    library.raise(3, CODE);
    library.raise(4, CODE);
    library.raise(5, CODE);

    await().untilAsserted(() -> assertThat(chips()).containsExactly(3, 4, 5));
  }

  @Test
  void subscribingWorksAfterAFailureAndALaterListenerReplacesTheFirst() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.fail(Binding.SUBSCRIBE, ALL_CHIPS, -8006);
    Driver driver = rig.open();
    List<FaultEvent> replaced = new CopyOnWriteArrayList<>();

    assertThat(driver.subscribe(replaced::add)).isEqualTo(failed(Binding.SUBSCRIBE, -8006));
    library.reset();
    value(driver.subscribe(replaced::add));
    value(driver.subscribe(events::add));
    library.raise(2, CODE);

    await().untilAsserted(() -> assertThat(chips()).containsExactly(2));
    assertThat(replaced).isEmpty();
  }

  @Test
  void aSubscriptionThatSucceedsAfterItsDeadlineCounts() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver hasty = rig.open(Duration.ofMillis(1));
    Driver driver = rig.open();
    library.hang(Binding.SUBSCRIBE, ALL_CHIPS);

    assertThat(hasty.subscribe(event -> {})).isInstanceOf(Reading.Stalled.class);
    library.release(ALL_FUNCTIONS, ALL_CHIPS);
    await().until(() -> library.subscriptions() == 1);
    await().until(() -> driver.subscribe(events::add) instanceof Reading.Value);
  }

  @Test
  void aListenerThatThrowsOrInterruptsStillGetsLaterEvents() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    value(
        rig.open()
            .subscribe(
                event -> {
                  events.add(event);
                  Thread.currentThread().interrupt();
                  throw new IllegalStateException("thrown on purpose");
                }));

    library.raise(1, CODE);
    library.raise(2, CODE);

    await().untilAsserted(() -> assertThat(chips()).containsExactly(1, 2));
  }

  @Test
  void aBlockedListenerNeitherBlocksTheDriverNorQueuesWithoutLimit() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Semaphore proceed = new Semaphore(0);
    AtomicInteger received = new AtomicInteger();
    value(
        rig.open()
            .subscribe(
                event -> {
                  received.incrementAndGet();
                  proceed.acquireUninterruptibly();
                }));
    AtomicInteger sent = countEvents(library);
    library.oneOff(0, CODE, 1);
    await().until(() -> received.get() == 1);
    int flood = EventDispatcher.QUEUE_LENGTH + 100;

    library.send("once 0 80E01801\n".repeat(flood));
    await().until(() -> sent.get() == flood + 1);
    proceed.release(flood + 1);

    await().until(() -> received.get() == EventDispatcher.QUEUE_LENGTH + 1);
    await().until(() -> proceed.availablePermits() == 100);
  }

  /** Counts the events that the callback has finished queueing. */
  private static AtomicInteger countEvents(SimulatedLibrary library) throws DriverException {
    AtomicInteger count = new AtomicInteger();
    LoadedLibrary.at(library.library(), List.of()).events().add(event -> count.incrementAndGet());
    return count;
  }

  private List<Integer> chips() {
    return events.stream().map(event -> event.chip().value()).toList();
  }

  private static FaultEvent event(int chip, Severity severity, FaultEvent.Kind kind) {
    return new FaultEvent(new PhysicalId(chip), new FaultCode(CODE), severity, kind);
  }
}
