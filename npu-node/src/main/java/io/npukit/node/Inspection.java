package io.npukit.node;

import io.npukit.dcmi.Chip;
import java.util.List;
import java.util.Optional;

/** What a {@link LiveNode} would find on a host, for a tool that must change nothing. */
public final class Inspection {
  private Inspection() {}

  /** Returns a sign that the node has an NPU, whatever the driver's library says. */
  public static Optional<String> signOfNpus(NodeSettings settings) {
    return new Host(settings).signOfNpus();
  }

  /** Returns the product, unless no chip is of a known family. */
  public static Optional<Product> product(List<Chip> chips) {
    return Product.of(chips);
  }

  /** Returns what containers would get on a host with these chips. */
  public static ContainerSetup setup(Product product, List<Chip> chips, NodeSettings settings) {
    return ContainerSetup.of(product, new Host(settings).read(chips), settings);
  }
}
