package io.npukit.operator.agent.memory;

import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Probe;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All that the agent remembers.
 *
 * @param format the version of the stored form
 * @param orders the latest, oldest first
 * @param install the one that has begun and not ended
 * @param remnants one for each payload at most
 */
public record Memory(
    int format,
    Boot boot,
    List<Outcome> orders,
    Optional<Install> install,
    List<Remnant> remnants) {
  /** The version that this program reads and writes. */
  public static final int FORMAT = 1;

  private static final int ORDERS_KEPT = 32;

  /**
   * What holds until the next boot.
   *
   * @param probed the driver on disk that the probe is about
   * @param countedAtMillis when the probe's failures last rose
   * @param oldDriver present while the driver on disk awaits the reboot that loads it
   * @param firmwareStaged whether new firmware awaits a reboot
   * @param rebootOrder the order that is to end this boot
   */
  public record Boot(
      String id,
      Optional<Instant> time,
      Probe probe,
      String probed,
      long countedAtMillis,
      Optional<OldDriver> oldDriver,
      boolean firmwareStaged,
      String rebootOrder) {
    /** Returns a boot in which nothing has happened. */
    public static Boot fresh(String id, Optional<Instant> time) {
      return new Boot(id, time, Codec.defaults(Probe.class), "", 0, Optional.empty(), false, "");
    }

    /** Tells whether an install of this boot takes effect only in the next. */
    public boolean owesReboot() {
      return oldDriver.isPresent() || firmwareStaged;
    }

    /** Returns this boot after a probe. */
    public Boot withProbe(Probe next, String driver, long countedAt) {
      return new Boot(id, time, next, driver, countedAt, oldDriver, firmwareStaged, rebootOrder);
    }

    /** Returns this boot after an install of a driver. */
    public Boot withDriver(boolean loaded) {
      Optional<OldDriver> old =
          loaded
              ? Optional.empty()
              : oldDriver.or(() -> Optional.of(new OldDriver(probe.version(), true)));
      return new Boot(id, time, probe, "", 0, old, firmwareStaged, rebootOrder);
    }

    /** Returns this boot after an install of firmware. */
    public Boot withFirmware(boolean active) {
      return new Boot(id, time, probe, "", 0, oldDriver, firmwareStaged || !active, rebootOrder);
    }

    /** Returns this boot with the order that ends it. */
    public Boot endedBy(String order) {
      return new Boot(id, time, probe, probed, countedAtMillis, oldDriver, firmwareStaged, order);
    }
  }

  /**
   * The driver that was loaded before an install.
   *
   * @param version empty if none answered
   * @param replaced always true. Without it, a record with no version would not be stored.
   */
  public record OldDriver(String version, boolean replaced) {}

  /**
   * What a failed installer has left. It may name the new version, and be far from working.
   *
   * @param identity of its files. Once another install has replaced them, this is void.
   */
  public record Remnant(Install.Payload payload, String identity) {}

  /** Returns this memory with a remnant, in place of an earlier one of its payload. */
  public Memory with(Remnant remnant) {
    List<Remnant> next = new ArrayList<>(remnants);
    next.removeIf(it -> it.payload() == remnant.payload());
    next.add(remnant);
    return new Memory(format, boot, orders, install, List.copyOf(next));
  }

  /** Returns what became of an order, if it is known. */
  public Optional<Outcome> outcome(String orderId) {
    return orders.stream().filter(outcome -> outcome.orderId().equals(orderId)).findFirst();
  }

  /** Returns this memory with other facts of the boot. */
  public Memory with(Boot next) {
    return new Memory(format, next, orders, install, remnants);
  }

  /** Returns this memory with an order's outcome, as the latest. */
  public Memory with(Outcome outcome) {
    List<Outcome> next = new ArrayList<>(without(outcome.orderId()).orders());
    next.add(outcome);
    int first = Math.max(0, next.size() - ORDERS_KEPT);
    return new Memory(
        format, boot, List.copyOf(next.subList(first, next.size())), install, remnants);
  }

  /** Returns this memory with an install under way, or with none. */
  public Memory withInstall(Optional<Install> next) {
    return new Memory(format, boot, orders, next, remnants);
  }

  /** Returns this memory as if an order had never come. */
  public Memory without(String orderId) {
    List<Outcome> rest = orders.stream().filter(it -> !it.orderId().equals(orderId)).toList();
    return new Memory(format, boot, rest, install, remnants);
  }
}
