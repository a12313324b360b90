package io.npukit.node.ledger;

/** A pod's name. Another pod may bear it a moment later. */
public record PodName(String namespace, String name) {
  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
