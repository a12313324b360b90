package io.npukit.dcmi;

/** A generation of Ascend chips. */
public enum Family {
  /** Atlas 300I cards. */
  ASCEND_310,
  /** Atlas 200I A2 and 500 A2. */
  ASCEND_310B,
  /** Atlas 300I Pro, 300I Duo, 300V, 300V Pro and 200I SoC A1. */
  ASCEND_310P,
  /** The first training generation: Atlas 800 servers and 300T cards. */
  ASCEND_910,
  /** The 910B1 to 910B4 and their variants. */
  ASCEND_A2,
  /** Modules of two dies, each of which counts as a chip. */
  ASCEND_A3;

  /** Returns the vendor's word for it in node labels and selectors, such as {@code Ascend910B}. */
  public String vendorName() {
    return switch (this) {
      case ASCEND_310 -> "Ascend310";
      case ASCEND_310B -> "Ascend310B";
      case ASCEND_310P -> "Ascend310P";
      case ASCEND_910 -> "Ascend910";
      case ASCEND_A2 -> "Ascend910B";
      case ASCEND_A3 -> "Ascend910A3";
    };
  }
}
