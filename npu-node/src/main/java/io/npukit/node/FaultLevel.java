package io.npukit.node;

/** How serious a fault is, from the mildest to the worst, in the vendor's order. */
public enum FaultLevel {
  /** No fault. */
  NONE("NormalNPU", Availability.AVAILABLE, "nothing to do"),
  /** A fault that needs no action. */
  HARMLESS("NotHandleFault", Availability.AVAILABLE, "nothing to do"),
  /** The chip works, though not at its best. */
  DEGRADED("SubHealthFault", Availability.AVAILABLE, "check the chip when convenient"),
  /** The request that was running failed. */
  RETRY_REQUEST("RestartRequest", Availability.WITHDRAWN, "retry the request"),
  /** The job that was running failed. */
  RESTART_JOB("RestartBusiness", Availability.WITHDRAWN, "restart the job"),
  /** The chip needs a reset, which can wait for its job. */
  RESTART_CHIP_WHEN_IDLE("FreeRestartNPU", Availability.WITHDRAWN, "reset the chip when idle"),
  /** The chip needs a reset now. */
  RESTART_CHIP("RestartNPU", Availability.WITHDRAWN, "reset the chip"),
  /** The running job may go on, but no other may start. */
  PRE_SEPARATE("PreSeparateNPU", Availability.DRAINING, "check the chip when its job ends"),
  /** The chip must stay out of use. */
  SEPARATE("SeparateNPU", Availability.WITHDRAWN, "have the chip serviced"),
  /** The chip stays out of use until an admin releases it. No code has this level by itself. */
  MANUALLY_SEPARATE(
      "ManuallySeparateNPU", Availability.WITHDRAWN, "have the chip checked, then release it");

  private final String vendorName;
  private final Availability availability;
  private final String remedy;

  FaultLevel(String vendorName, Availability availability, String remedy) {
    this.vendorName = vendorName;
    this.availability = availability;
    this.remedy = remedy;
  }

  /** Returns the name that the vendor's documents use, such as {@code SeparateNPU}. */
  public String vendorName() {
    return vendorName;
  }

  /** Returns the most that a chip with such a fault may still do. */
  Availability availability() {
    return availability;
  }

  String remedy() {
    return remedy;
  }
}
