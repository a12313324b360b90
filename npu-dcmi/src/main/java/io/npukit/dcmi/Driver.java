package io.npukit.dcmi;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The Ascend driver of one node.
 *
 * <p>Thread-safe. Each query blocks at most until its deadline and never throws for a driver error:
 * the {@link Reading} says what happened. An interrupted caller gets {@link Reading.Stalled} and
 * keeps its interrupt flag. After {@link #close()} every query is {@link Reading.Stalled}.
 *
 * <p>Creating or destroying a vNPU and the two resets are <em>changes</em>. Each has a long
 * deadline, is never answered from another call or from memory, and delays no query. On one chip,
 * changes to vNPUs take turns, and so do resets. <b>{@link Reading.Stalled} may mean that a change
 * still happens</b>, because a call that has begun cannot be stopped. One that had not begun by
 * then never runs. Even {@link Reading.Failed} can follow a change that took effect, so after
 * either, read the state again.
 */
public interface Driver extends AutoCloseable {
  /**
   * Lists the chips in the card table that the driver built when it was last initialised. Cheap
   * enough to call every few seconds. A lost chip that was identified before stays in the list; a
   * chip that cannot be identified is a gap and never hides the others.
   *
   * <p>A scan has three steps, each with its own deadline, and concurrent scans take turns. If the
   * last initialisation failed there is no table, and this does what {@link #rescan()} does.
   */
  Reading<Inventory> scan();

  /**
   * Initialises the driver again, which is the only way to see cards that were booting or absent,
   * and then scans. No other call may overlap that, so the answer is {@link Reading.Stalled} while
   * one is stuck or a change is under way. Queries made while it runs wait for it, up to their
   * deadlines. Addresses and logic IDs from earlier scans may change.
   */
  Reading<Inventory> rescan();

  /** Returns the worst active alarm. A lost chip fails with {@link ReturnCode#isChipLost()}. */
  Reading<Severity> health(ChipAddress chip);

  /** Returns the active faults. */
  Reading<Set<FaultCode>> faultCodes(ChipAddress chip);

  /** Returns whether the chip's RoCE port works; unsupported on chips that have none. */
  Reading<Boolean> networkHealthy(ChipAddress chip);

  /**
   * Returns the address of the chip's RoCE port: the IPv4 one, or failing that the IPv6 one in its
   * shortest form. Unsupported on chips that have no such port. A port without an address, or with
   * only a link-local IPv6 one, fails with -8023 (no such configuration).
   */
  Reading<String> deviceIp(ChipAddress chip);

  /** Returns the chip's place in its super pod; unsupported except on A3. */
  Reading<SuperPodInfo> superPod(ChipAddress chip);

  /** Returns how many processes use the chip; unsupported on SoC boards. */
  Reading<Integer> processCount(ChipAddress chip);

  /**
   * Returns all the chip's vNPUs in ascending order of ID, or fails if one cannot be read, as when
   * it is destroyed meanwhile. Unsupported where there can be none.
   */
  Reading<List<Vnpu>> vnpus(ChipAddress chip);

  /**
   * Creates a vNPU under exactly this ID, and returns the ID and group that the driver reports. It
   * outlives this process. {@link Reading.Stalled} may mean that it is still created.
   *
   * @param id a free one of {@link VnpuId#slotsOf}
   * @param template such as {@code vir04_3c}; one that the chip lacks or has no room for fails with
   *     -8001
   * @param group the resource group; empty lets the driver choose
   */
  Reading<Vnpu> createVnpu(ChipAddress chip, VnpuId id, String template, OptionalInt group);

  /**
   * Destroys one vNPU, and fails with -8008 if the chip has no such vNPU, or with -8001 if a
   * container uses it. The value is always {@code true}. {@link Reading.Stalled} may mean that it
   * is still destroyed.
   */
  Reading<Boolean> destroyVnpu(ChipAddress chip, VnpuId id);

  /**
   * Resets the chip in band, <b>and with it every chip of its product's reset group</b>. The caller
   * must make sure that all are idle, and afterwards wait for {@link #hasBooted} on each. The
   * driver refuses, with -8002, to reset a chip that has vNPUs. Either chip of an Atlas 300I Duo
   * may be named. The value is always {@code true}. {@link Reading.Stalled} may mean that the reset
   * still happens.
   */
  Reading<Boolean> reset(ChipAddress chip);

  /**
   * Like {@link #reset}, but through the BMC: checks the channel, detaches the chips, resets them,
   * pauses and attaches them again. Unsupported except on A3. If the channel is down it changes
   * nothing and fails with -8016 (reset cancelled). Once it has detached the chips it runs to its
   * end, even if the reset fails or the answer was {@link Reading.Stalled}.
   */
  Reading<Boolean> resetOutOfBand(ChipAddress chip);

  /** Returns whether the chip has finished booting. Early in a reset the query may fail. */
  Reading<Boolean> hasBooted(ChipAddress chip);

  /**
   * Returns the card that shares network ports with this chip's card and is reset with it, or empty
   * if there is none. Unsupported except on A3.
   */
  Reading<Optional<CardId>> brotherCard(ChipAddress chip);

  /** Returns the chip's AI cores; unsupported where there can be no vNPUs. */
  Reading<Integer> aiCoreCount(ChipAddress chip);

  /** Returns the size of the chip's HBM; unsupported on chips that have none. */
  Reading<Integer> hbmMegabytes(ChipAddress chip);

  /**
   * Sends the fault events of all chips to the listener, one at a time. The listener should return
   * quickly. The value is always {@code true}.
   *
   * <p>May be called again after a failure; a later call replaces the listener. Active faults are
   * not replayed and events can be lost, so subscribe first and keep polling {@link #faultCodes}.
   */
  Reading<Boolean> subscribe(Consumer<FaultEvent> listener);

  /** Returns the measurements of this driver's chips. They end when the driver is closed. */
  Telemetry telemetry();

  /**
   * Returns how the calls into the library have fared, sorted by function. Cheap, and never waits
   * for the driver. Empty if there is no library.
   */
  List<CallTotals> calls();

  /** Stops the events. It does not wait for a stuck call; idle threads end within seconds. */
  @Override
  void close();
}
