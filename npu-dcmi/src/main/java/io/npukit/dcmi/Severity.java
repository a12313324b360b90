package io.npukit.dcmi;

/**
 * The driver's grade for a fault, or for a chip's worst active fault. It does not say whether the
 * chip can run jobs: that depends on the fault code.
 */
public enum Severity {
  /** No alarm, or an event that is only a notice. */
  NONE,
  /** The driver's level 1. */
  MINOR,
  /** The driver's level 2. */
  MAJOR,
  /** Also stands for any grade that the driver's header does not list. */
  CRITICAL;

  static Severity of(int level) {
    return switch (level) {
      case 0 -> NONE;
      case 1 -> MINOR;
      case 2 -> MAJOR;
      default -> CRITICAL;
    };
  }
}
