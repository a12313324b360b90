package io.npukit.node;

import io.npukit.dcmi.CallTotals;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Driver;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Telemetry;
import io.npukit.node.reset.Run;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Lends the node's driver for readings. A slow one holds up nothing of the node's. Thread-safe. */
public final class NodeTelemetry {
  private final NodeStore store;
  private final AddressLock addresses;
  private final Supplier<Optional<Driver>> driver;

  NodeTelemetry(NodeStore store, AddressLock addresses, Supplier<Optional<Driver>> driver) {
    this.store = store;
    this.addresses = addresses;
    this.driver = driver;
  }

  /** Returns the readings of the driver itself, once it is open. For a chip, use {@link #read}. */
  public Optional<Telemetry> host() {
    return driver.get().map(Driver::telemetry);
  }

  /** Returns the driver's calls so far; none before it is open. */
  public List<CallTotals> calls() {
    return driver.get().map(Driver::calls).orElse(List.of());
  }

  /** Returns whether the driver lists the chip, and we have not taken it down for a reset. */
  public boolean isReadable(PhysicalId id) {
    return readable(id).isPresent();
  }

  /**
   * Runs readings of one chip on the caller's thread.
   *
   * @return empty if the chip is not {@linkplain #isReadable readable}, or if a rescan came
   *     between, after which its address may have been another chip's
   */
  public <T> Optional<T> read(PhysicalId id, BiFunction<Telemetry, Chip, T> readings) {
    return addresses.optimistically(
        () -> host().flatMap(open -> readable(id).map(chip -> readings.apply(open, chip))));
  }

  private Optional<Chip> readable(PhysicalId id) {
    NodeState state = store.state();
    boolean down = state.resets().runOf(id).filter(Run::isDown).isPresent();
    return Optional.ofNullable(state.chips().get(id))
        .filter(record -> !record.missing() && !down)
        .map(ChipRecord::chip);
  }
}
