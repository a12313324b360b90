package io.npukit.node;

import io.npukit.dcmi.ChipAddress;
import io.npukit.dcmi.Driver;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the driver about single chips and feeds the answers to the store. Chips are polled side by
 * side, and health apart from the other queries, so that one slow answer delays no other.
 */
final class ChipPoller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ChipPoller.class);

  /** An admin may change a chip's address with hccn_tool at any time. */
  private static final Duration ADDRESS_PERIOD = Duration.ofMinutes(1);

  private final Driver driver;
  private final NodeStore store;
  private final Map<PhysicalId, Instant> addressesDue = new ConcurrentHashMap<>();
  private final ReadWriteLock pause = new ReentrantReadWriteLock();
  private final CoalescingPool health =
      new CoalescingPool("health", 8, chip -> ifPolled(chip, this::pollHealth));
  private final CoalescingPool details =
      new CoalescingPool("details", 2, chip -> ifPolled(chip, this::inspect));

  ChipPoller(Driver driver, NodeStore store) {
    this.driver = driver;
    this.store = store;
  }

  void pollAll() {
    for (PhysicalId chip : store.state().chips().keySet()) {
      health.request(chip);
      details.request(chip);
    }
  }

  /** Polls the chips whose verdict cannot wait for the next period. */
  void pollUnsettled() {
    NodeState state = store.state();
    for (ChipRecord record : state.chips().values()) {
      if (state.polls(record) && record.health().unsettled()) {
        health.request(record.chip().physicalId());
      }
    }
  }

  void onEvent(FaultEvent event) {
    store.apply(new Input.Signalled(event));
    health.request(event.chip());
    LOG.debug("Fault event: {}", event);
  }

  /** Runs the action while no poll does. Polls would otherwise time out on a busy driver. */
  void whilePaused(Runnable action) {
    holding(pause.writeLock(), action);
  }

  private void ifPolled(PhysicalId chip, Consumer<ChipRecord> poll) {
    holding(
        pause.readLock(),
        () -> {
          NodeState state = store.state();
          ChipRecord record = state.chips().get(chip);
          if (record != null && state.polls(record)) {
            poll.accept(record);
          }
        });
  }

  private void pollHealth(ChipRecord record) {
    PhysicalId id = record.chip().physicalId();
    ChipAddress address = record.chip().address();
    Input.Polled poll = readHealth(id, address);
    if (looksUnexplained(poll)) {
      // The two queries are not atomic: a fault may have cleared between them.
      poll = readHealth(id, address);
    }
    boolean entering = !record.health().polled() || record.health().lost();
    if (entering && poll.alarm() instanceof Reading.Value) {
      // A chip that is split must not be offered whole, even for a moment.
      Optional<Integer> vnpus = driver.vnpuCount(address).toOptional();
      store.apply(new Input.Inspected(id, vnpus, Optional.empty(), Optional.empty()));
    }
    store.apply(poll);
  }

  private Input.Polled readHealth(PhysicalId id, ChipAddress address) {
    Instant startedAt = store.now();
    Reading<Severity> alarm = driver.health(address);
    Reading<Set<FaultCode>> codes =
        alarm instanceof Reading.Stalled<Severity> stalled
            ? new Reading.Stalled<>(stalled.function())
            : driver.faultCodes(address);
    return new Input.Polled(id, startedAt, alarm, codes);
  }

  private static boolean looksUnexplained(Input.Polled poll) {
    return poll.alarm().toOptional().filter(HealthRecord::isMajor).isPresent()
        && poll.codes().toOptional().filter(Set::isEmpty).isPresent();
  }

  private void inspect(ChipRecord record) {
    ChipAddress address = record.chip().address();
    store.apply(
        new Input.Inspected(
            record.chip().physicalId(),
            driver.vnpuCount(address).toOptional(),
            driver.processCount(address).toOptional(),
            driver.networkHealthy(address).toOptional()));
    if (record.details().capacity().filter(Capacity::isSettled).isEmpty()) {
      store.apply(
          new Input.Measured(
              record.chip().physicalId(),
              new Capacity(driver.aiCoreCount(address), driver.hbmMegabytes(address))));
    }
    readAddresses(record.chip().physicalId(), address);
  }

  private void readAddresses(PhysicalId id, ChipAddress address) {
    Instant now = store.now();
    if (now.isBefore(addressesDue.getOrDefault(id, now))) {
      return;
    }
    Addressing answers = new Addressing(driver.deviceIp(address), driver.superPod(address));
    store.apply(new Input.Addressed(id, answers));
    if (answers.isSettled()) {
      addressesDue.put(id, now.plus(ADDRESS_PERIOD));
    }
  }

  private static void holding(Lock lock, Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    health.close();
    details.close();
  }
}
