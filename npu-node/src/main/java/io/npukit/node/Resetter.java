package io.npukit.node;

import io.npukit.dcmi.ChipAddress;
import io.npukit.dcmi.Driver;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Vnpu;
import io.npukit.node.Input.ResetNews;
import io.npukit.node.reset.Run;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the resets that the state orders, unless the driver shows at the last moment that a
 * chip is in use. Not thread-safe.
 */
final class Resetter implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Resetter.class);
  private static final long BOOT_POLL_MILLIS = 1000;

  /** An order that is older than this rests on a check that is too old. */
  private static final Duration ORDER_LIFE = Duration.ofSeconds(5);

  /** Chips may still answer as booted for this long after the driver has taken the order. */
  private static final Duration LAG = Duration.ofSeconds(3);

  private final Driver driver;
  private final NodeStore store;
  private final Saver saver;
  private final AddressLock addresses;
  private boolean callStalled;
  private boolean seenDown;

  Resetter(Driver driver, NodeStore store, Saver saver, AddressLock addresses) {
    this.driver = driver;
    this.store = store;
    this.saver = saver;
    this.addresses = addresses;
  }

  @Override
  public void run() {
    try {
      while (true) {
        store.await(state -> state.resets().run().filter(Run::isDown).isPresent());
        work();
        Thread.sleep(BOOT_POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Does what the run's phase asks for, once. */
  void work() {
    Optional<Run> run = store.state().resets().run().filter(Run::isDown);
    if (run.isEmpty()) {
      return;
    }
    if (run.get().phase() == Run.Phase.ORDERED) {
      store.apply(isRecorded() ? addresses.using(() -> call(run.get())) : ResetNews.ABANDONED);
    } else if (isBack(run.get())) {
      store.apply(ResetNews.BOOTED);
    }
  }

  private boolean isRecorded() {
    try {
      saver.save();
      return true;
    } catch (IOException e) {
      LOG.warn("No reset is made that cannot be counted. {}", e.getMessage());
      return false;
    }
  }

  private ResetNews call(Run run) {
    NodeState state = store.state();
    ChipRecord cause = state.chips().get(run.cause());
    if (cause == null || cause.missing() || store.now().isAfter(run.since().plus(ORDER_LIFE))) {
      return ResetNews.ABANDONED;
    }
    if (!isStillIdle(run)) {
      return ResetNews.ABANDONED;
    }
    Product product = state.product().orElseThrow();
    ChipAddress own = cause.chip().address();
    // A card that resets as one takes the call only through its first chip.
    ChipAddress address =
        product.resetScope() == ResetScope.CARD ? new ChipAddress(own.card(), 0) : own;
    LOG.warn(
        "Resetting the chips {} for a fault of chip {}.",
        new TreeSet<>(run.group()).stream().map(PhysicalId::value).toList(),
        run.cause().value());
    Reading<Boolean> outcome = driver.reset(address);
    if (outcome instanceof Reading.Failed
        && product.family() == Family.ASCEND_A3
        && isStillIdle(run)) {
      LOG.warn("The reset failed ({}); trying through the BMC.", outcome.describe());
      Reading<Boolean> second = driver.resetOutOfBand(address);
      outcome = second instanceof Reading.Unsupported ? outcome : second;
    }
    if (!(outcome instanceof Reading.Value)) {
      LOG.warn(
          "The reset of chip {} did not succeed: {}.", run.cause().value(), outcome.describe());
    }
    store
        .tally()
        .add(
            outcome instanceof Reading.Value
                ? Tally.Event.RESET_ACCEPTED
                : Tally.Event.RESET_FAILED);
    callStalled = outcome instanceof Reading.Stalled;
    seenDown = false;
    // A call that failed may still have taken the chips down, so they are waited for and checked.
    return outcome instanceof Reading.Unsupported ? ResetNews.UNSUPPORTED : ResetNews.CALLED;
  }

  /** No pod can get these chips now, but nothing keeps a process of the host or an admin away. */
  private boolean isStillIdle(Run run) {
    for (PhysicalId chip : new TreeSet<>(run.group())) {
      ChipRecord record = store.state().chips().get(chip);
      if (record != null && !record.missing() && !isUnused(record)) {
        LOG.warn("The reset is put off: the driver no longer shows chip {} as idle.", chip.value());
        return false;
      }
    }
    return true;
  }

  private boolean isUnused(ChipRecord chip) {
    ChipAddress address = chip.chip().address();
    Instant startedAt = store.now();
    Reading<List<Vnpu>> vnpus = driver.vnpus(address);
    vnpus
        .toOptional()
        .ifPresent(all -> store.apply(new Input.VnpusListed(chip.id(), startedAt, all)));
    return showsNone(vnpus.map(List::size)) && showsNone(driver.processCount(address));
  }

  private static boolean showsNone(Reading<Integer> count) {
    return HealthRecord.saysLost(count) || ChipReader.known(count).equals(Optional.of(0));
  }

  /**
   * Chips that answer as booted may not have gone down yet. After a call that timed out that can
   * happen at any time, so they stay withdrawn until they are seen down or the rules stop waiting.
   */
  private boolean isBack(Run run) {
    for (PhysicalId chip : new TreeSet<>(run.group())) {
      Reading<Boolean> booted = hasBooted(chip);
      if (!booted.toOptional().orElse(false)) {
        seenDown |= booted instanceof Reading.Value || HealthRecord.saysLost(booted);
        return false;
      }
    }
    return seenDown || (!callStalled && !store.now().isBefore(run.since().plus(LAG)));
  }

  /** A chip that the driver does not list returns only by a rescan, which follows the boot. */
  private Reading<Boolean> hasBooted(PhysicalId chip) {
    NodeState state = store.state();
    ChipRecord record = state.chips().get(chip);
    if (record == null || record.missing()) {
      return state.product().isPresent()
          ? new Reading.Value<>(true)
          : new Reading.Stalled<>("the first scan");
    }
    Reading<Boolean> booted = driver.hasBooted(record.chip().address());
    return booted instanceof Reading.Unsupported
        ? driver.health(record.chip().address()).map(alarm -> true)
        : booted;
  }
}
