package io.npukit.plugin.flags;

/** How a container gets its chips: the value of {@code -deviceInjection}. */
public enum Injection {
  /** {@link #RUNTIME} where Ascend Docker Runtime is wanted and present, else {@link #NODES}. */
  AUTO,
  /** Environment variables alone, for Ascend Docker Runtime to act on. */
  RUNTIME,
  /** Environment variables and device nodes. */
  NODES,
  /** CDI devices, which bring the driver's libraries too. */
  CDI
}
