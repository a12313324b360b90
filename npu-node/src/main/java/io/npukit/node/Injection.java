package io.npukit.node;

/** How chips get into a container. */
public enum Injection {
  /** Environment variables, on which the Ascend container runtime acts. */
  RUNTIME,
  /** {@link #RUNTIME} on products that the Ascend runtime handles, and {@link #NODES} on others. */
  RUNTIME_WHERE_POSSIBLE,
  /** Those variables and the device nodes; works with or without the Ascend runtime. */
  NODES,
  /** CDI devices, which bring the device nodes and the driver's libraries. */
  CDI
}
