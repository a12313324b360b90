package io.npukit.testkit.kubelet;

/** How the stand-in writes device IDs into its checkpoint file. */
public enum CheckpointForm {
  /** An array for each NUMA node, as current kubelets do. */
  BY_NUMA_NODE,
  /** One array, as old kubelets do. */
  PLAIN_ARRAY,
  /** The file is never written, so a test can supply its own. */
  ABSENT
}
