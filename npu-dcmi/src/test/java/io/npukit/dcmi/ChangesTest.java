package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.await;
import static io.npukit.dcmi.Rig.failed;
import static io.npukit.dcmi.Rig.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.dcmi.SimulatedVnpu;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The rules for calls that change the hardware. */
class ChangesTest {
  @RegisterExtension final Rig rig = new Rig();

  /** A call on a thread of its own, which has come to wait by the time that this is made. */
  private record Waiting<T>(Thread thread, FutureTask<Reading<T>> result) {
    static <T> Waiting<T> on(Callable<Reading<T>> call) {
      FutureTask<Reading<T>> result = new FutureTask<>(call);
      Thread thread = new Thread(result);
      thread.setDaemon(true);
      thread.start();
      await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
      return new Waiting<>(thread, result);
    }

    Reading<T> giveUp() throws Exception {
      thread.interrupt();
      return result.get();
    }
  }

  @Test
  void twoEqualCallsBothReachTheDriver() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.hang(VnpuBinding.CREATE, 0);
    Driver driver = rig.open();
    Waiting<Vnpu> first = Waiting.on(() -> create(driver, 100));
    Waiting<Vnpu> second = Waiting.on(() -> create(driver, 100));

    library.release(VnpuBinding.CREATE, 0);

    assertThat(first.result().get()).isInstanceOf(Reading.Value.class);
    assertThat(second.result().get()).isEqualTo(failed(VnpuBinding.CREATE, -8001));
  }

  @Test
  void aRefusalIsNotRemembered() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver driver = rig.open();
    library.fail(SimulatedLibrary.ALL_FUNCTIONS, 0, -8255);
    assertThat(driver.reset(rig.address(0))).isInstanceOf(Reading.Unsupported.class);
    assertThat(create(driver, 100)).isInstanceOf(Reading.Unsupported.class);
    assertThat(destroy(driver, 100)).isInstanceOf(Reading.Unsupported.class);

    library.restore(SimulatedLibrary.ALL_FUNCTIONS, 0);

    assertThat(driver.reset(rig.address(0))).isInstanceOf(Reading.Value.class);
    assertThat(create(driver, 100)).isInstanceOf(Reading.Value.class);
    assertThat(destroy(driver, 100)).isInstanceOf(Reading.Value.class);
  }

  @Test
  void aStalledCallThatHadBegunStillHappensAndThoseBehindItNeverDo() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.hang(VnpuBinding.CREATE, 0);
    Driver driver = rig.open();
    try (Driver hasty = rig.builder().vnpuDeadline(Rig.SHORT).open()) {
      Waiting<Vnpu> begun = Waiting.on(() -> create(driver, 100));
      await().until(() -> library.hungCalls() == 1);
      assertThat(create(hasty, 101)).isEqualTo(new Reading.Stalled<>(VnpuBinding.CREATE));
      assertThat(Waiting.on(() -> destroy(driver, 100)).giveUp())
          .isInstanceOf(Reading.Stalled.class);
      assertThat(begun.giveUp()).isInstanceOf(Reading.Stalled.class);
    }

    library.release(VnpuBinding.CREATE, 0);
    value(create(driver, 102));

    assertThat(library.vnpus()).extracting(SimulatedVnpu::id).containsExactly(100, 102);
  }

  @Test
  void aChangeWhoseDeadlinePassesBeforeItsThreadStartsNeverRuns() {
    CallGate gate = new CallGate();
    for (int round = 0; round < 200; round++) {
      AtomicBoolean ran = new AtomicBoolean();
      gate.change(
          "f", "lane", Duration.ofNanos(-1), () -> new Reading.Value<>(ran.getAndSet(true)));
      await()
          .pollDelay(Duration.ZERO)
          .until(
              () ->
                  gate.change("f", "lane", Rig.PATIENT, () -> new Reading.Value<>(true))
                      instanceof Reading.Value);
      assertThat(ran).isFalse();
    }
  }

  @Test
  void aChangeThatWaitsWhileTheDriverIsClosedNeverRuns() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.hang(ResetBinding.RESET, 0);
    Driver driver = rig.open();
    Waiting<Boolean> first = Waiting.on(() -> driver.reset(rig.address(0)));
    await().until(() -> library.hungCalls() == 1);
    Waiting<Boolean> second = Waiting.on(() -> driver.reset(rig.address(0)));

    driver.close();
    library.release(ResetBinding.RESET, 0);

    assertThat(value(first.result().get())).isTrue();
    assertThat(second.result().get()).isInstanceOf(Reading.Stalled.class);
    assertThat(library.resets()).hasSize(1);
  }

  @Test
  void queriesGoOnAndARescanDoesNotWaitWhileChangesHang() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.hang(ResetBinding.RESET, 0);
    library.hang(VnpuBinding.DESTROY, 0);
    Duration day = Duration.ofDays(1);
    try (Driver driver =
        rig.builder().initDeadline(day).resetDeadline(day).vnpuDeadline(day).open()) {
      Waiting<Boolean> reset = Waiting.on(() -> driver.reset(rig.address(0)));
      Waiting<Boolean> destroy = Waiting.on(() -> destroy(driver, 100));
      await().until(() -> library.hungCalls() == 2);

      await().until(() -> driver.rescan() instanceof Reading.Stalled);
      assertThat(value(driver.health(rig.address(0)))).isEqualTo(Severity.NONE);
      assertThat(value(driver.vnpus(rig.address(0)))).isEmpty();
      assertThat(value(driver.scan()).chips()).hasSize(8);
      assertThat(reset.giveUp()).isEqualTo(new Reading.Stalled<>(ResetBinding.RESET));
      assertThat(destroy.giveUp()).isEqualTo(new Reading.Stalled<>(VnpuBinding.DESTROY));
    }
  }

  @Test
  void anOutOfBandResetThatStallsBeforeItDetachesGoesNoFurther() throws Exception {
    assertThat(giveUpOutOfBandAt(ResetBinding.CHANNEL_STATE).resets()).isEmpty();
  }

  @Test
  void anOutOfBandResetThatStallsLaterRunsToItsEnd() throws Exception {
    assertThat(giveUpOutOfBandAt(ResetBinding.DETACH).resets()).hasSize(1);
  }

  private SimulatedLibrary giveUpOutOfBandAt(String step) throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    library.hang(step, 0);
    Driver driver = rig.open();
    Waiting<Boolean> reset = Waiting.on(() -> driver.resetOutOfBand(rig.address(0)));
    await().until(() -> library.hungCalls() == 1);
    assertThat(reset.giveUp()).isEqualTo(new Reading.Stalled<>(step));

    library.release(step, 0);
    // A rescan succeeds only once no change is under way.
    await().until(() -> driver.rescan() instanceof Reading.Value);
    assertThat(value(driver.hasBooted(rig.address(0)))).isTrue();
    return library;
  }

  private Reading<Vnpu> create(Driver driver, int id) {
    return driver.createVnpu(rig.address(0), new VnpuId(id), "vir02", OptionalInt.empty());
  }

  private Reading<Boolean> destroy(Driver driver, int id) {
    return driver.destroyVnpu(rig.address(0), new VnpuId(id));
  }
}
