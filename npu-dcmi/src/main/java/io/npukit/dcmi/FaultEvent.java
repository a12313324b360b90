package io.npukit.dcmi;

/** The driver's report that a fault began or ended. */
public record FaultEvent(PhysicalId chip, FaultCode code, Severity severity, Kind kind) {
  /** What happened to the fault. */
  public enum Kind {
    /** It began. */
    RAISED,
    /** It ended. */
    RECOVERED,
    /** It happened once: no recovery follows, and the chip's fault codes never list it. */
    ONE_OFF
  }
}
