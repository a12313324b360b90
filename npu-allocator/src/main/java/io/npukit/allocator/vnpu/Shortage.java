package io.npukit.allocator.vnpu;

/** Why a chip cannot take a vNPU. Where several apply, the first is given. */
public enum Shortage {
  /** The chip has no such template. */
  TEMPLATE("has no such template"),
  /** Too few AI cores are free. */
  CORES("has too few free AI cores"),
  /** Too few AI CPUs are free. */
  AI_CPUS("has too few free AI CPUs"),
  /** Too little memory is free. */
  MEMORY("has too little free memory"),
  /** Another vNPU has media engines that this one needs. */
  MEDIA("has given its media engines to another vNPU"),
  /** The free cores of a 310P are scattered over resource groups that are in use. */
  GROUPS("has too few free resource groups");

  private final String words;

  Shortage(String words) {
    this.words = words;
  }

  /** Returns the rest of a sentence that starts with a chip: "has too few free AI cores". */
  String words() {
    return words;
  }
}
