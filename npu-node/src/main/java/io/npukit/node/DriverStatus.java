package io.npukit.node;

/**
 * Whether the driver can be used.
 *
 * @param condition the case
 * @param detail the cause and the remedy, in words
 */
public record DriverStatus(Condition condition, String detail) {
  static final DriverStatus STARTING = new DriverStatus(Condition.STARTING, "Loading the driver.");
  static final DriverStatus WORKING = new DriverStatus(Condition.WORKING, "The driver works.");
  static final DriverStatus PAUSED =
      new DriverStatus(
          Condition.PAUSED, "The plugin is paused, and offers no chips. Run `npukit resume`.");

  /**
   * The cases. In all but {@link #WORKING} and {@link #PAUSED} the driver is tried again and again.
   */
  public enum Condition {
    /** The first attempt has not ended. */
    STARTING,
    /** The driver lists chips. */
    WORKING,
    /** Nothing suggests that this node has an NPU. That is no error. */
    NO_NPUS,
    /** The node has, or seems to have, NPUs that cannot be served. */
    BROKEN,
    /** An admin wants the driver left alone. */
    PAUSED
  }

  static DriverStatus noNpus(String evidence) {
    return new DriverStatus(
        Condition.NO_NPUS, "This node has no Ascend NPUs; idling until one appears. " + evidence);
  }

  static DriverStatus broken(String detail) {
    return new DriverStatus(Condition.BROKEN, detail);
  }
}
