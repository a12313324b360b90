package io.npukit.node;

import io.npukit.dcmi.ChipAddress;
import io.npukit.dcmi.Driver;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Asks the driver about single chips and feeds the answers to the store. Thread-safe. */
final class ChipReader {
  /** An admin may change a chip's address with hccn_tool at any time. */
  private static final Duration ADDRESS_PERIOD = Duration.ofMinutes(1);

  private final Driver driver;
  private final NodeStore store;
  private final AddressLock addresses;
  private final Map<PhysicalId, Instant> addressesDue = new ConcurrentHashMap<>();

  ChipReader(Driver driver, NodeStore store, AddressLock addresses) {
    this.driver = driver;
    this.store = store;
    this.addresses = addresses;
  }

  void readHealth(PhysicalId chip) {
    ifPolled(chip, this::pollHealth);
  }

  void readDetails(PhysicalId chip) {
    ifPolled(chip, this::inspect);
  }

  private void ifPolled(PhysicalId chip, Consumer<ChipRecord> poll) {
    addresses.use(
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
    Input.Polled poll = askHealth(id, address);
    if (looksUnexplained(poll)) {
      // The two queries are not atomic: a fault may have cleared between them.
      poll = askHealth(id, address);
    }
    boolean entering = !record.health().polled() || record.health().lost();
    if (entering && poll.alarm() instanceof Reading.Value) {
      // A chip that is split must not be offered whole, even for a moment.
      listVnpus(id, address);
    }
    store.apply(poll);
  }

  private Input.Polled askHealth(PhysicalId id, ChipAddress address) {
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
    listVnpus(record.id(), address);
    Instant startedAt = store.now();
    store.apply(
        new Input.Inspected(
            record.id(),
            startedAt,
            known(driver.processCount(address)),
            driver.networkHealthy(address).toOptional()));
    if (record.details().capacity().filter(Capacity::isSettled).isEmpty()) {
      store.apply(
          new Input.Measured(
              record.chip().physicalId(),
              new Capacity(driver.aiCoreCount(address), driver.hbmMegabytes(address))));
    }
    readAddresses(record.chip().physicalId(), address);
  }

  /** A board that cannot list processes has no word on them, and the other sources decide. */
  static Optional<Integer> known(Reading<Integer> processes) {
    return processes instanceof Reading.Unsupported ? Optional.of(0) : processes.toOptional();
  }

  private void listVnpus(PhysicalId id, ChipAddress address) {
    Instant startedAt = store.now();
    driver
        .vnpus(address)
        .toOptional()
        .ifPresent(all -> store.apply(new Input.VnpusListed(id, startedAt, all)));
  }

  private void readAddresses(PhysicalId id, ChipAddress address) {
    Instant now = store.now();
    if (now.isBefore(addressesDue.getOrDefault(id, now))) {
      return;
    }
    Addressing answers =
        new Addressing(
            driver.deviceIp(address), driver.superPod(address), driver.brotherCard(address));
    store.apply(new Input.Addressed(id, answers));
    if (answers.isSettled()) {
      addressesDue.put(id, now.plus(ADDRESS_PERIOD));
    }
  }
}
