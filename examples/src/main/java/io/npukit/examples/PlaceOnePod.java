package io.npukit.examples;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;

/** Places one pod on one node with {@code npu-allocator}. */
public final class PlaceOnePod {
  private PlaceOnePod() {}

  /** Prints the pod's chips. */
  public static void main(String[] args) {
    Node node = Node.of(Machine.named("910-8"), ChipSet.of(1, 2, 3, 4, 5, 6, 7));
    Placement placement = Policy.compact().place(node, Request.of(2));
    if (placement instanceof Placement.Placed placed) {
      System.out.println(placed.chips()); // [1, 2], which keeps the ring 4-7 whole
    }
  }
}
