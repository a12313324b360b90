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
  ASCEND_A3
}
