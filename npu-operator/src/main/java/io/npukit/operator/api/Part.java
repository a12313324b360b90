package io.npukit.operator.api;

/** The kinds of pod that the operator runs. */
public enum Part {
  /** On every Linux node. Its init container's termination message is a {@link Discovered}. */
  DISCOVERY("discovery"),
  /** One DaemonSet a pool, placed by {@link Names#POOL}. It looks after driver and runtime. */
  AGENT("agent"),
  /** One DaemonSet a pool, placed by {@link Names#PLUGIN}. */
  PLUGIN("device-plugin"),
  /** One DaemonSet, placed by {@link Names#DRIVER}. */
  EXPORTER("exporter"),
  /** A pod that runs once, and copies a package from its image to {@link Names#INCOMING}. */
  FETCH("fetch"),
  /** A pod that runs once. Its termination message is a {@link Checked}. */
  CHECK("check");

  private final String word;

  Part(String word) {
    this.word = word;
  }

  /** Returns the value of its {@link Names#COMPONENT} label. */
  public String word() {
    return word;
  }
}
