package io.npukit.node;

/** A record, outside the driver, of the chips that pods hold. None is complete on its own. */
public enum HolderSource {
  /** The kubelet's pod resources. They omit init containers, and can be empty after a restart. */
  POD_RESOURCES,
  /** The kubelet's checkpoint file. Finished pods linger in it. */
  CHECKPOINT
}
