package io.npukit.testkit.kubelet;

/** Which pod resources service the stand-in offers. */
public enum PodResourcesApi {
  /** {@code v1} and {@code v1alpha1}, as from Kubernetes 1.20. */
  V1,
  /** As before Kubernetes 1.20. */
  V1ALPHA1_ONLY,
  /** No socket, as when its folder is not mounted. */
  ABSENT
}
