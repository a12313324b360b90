package io.npukit.testkit.kubelet;

/** A pod as the API server knows it. Pod resources show the names, the checkpoint the UID. */
public record PodId(String namespace, String name, String uid) {
  /** Returns {@code namespace/name}. */
  public String key() {
    return namespace + "/" + name;
  }
}
