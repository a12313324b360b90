package io.npukit.node.ledger;

/** A ResourceClaim's name. The kubelet holds one claim of a name at a time. */
public record ClaimName(String namespace, String name) {
  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
