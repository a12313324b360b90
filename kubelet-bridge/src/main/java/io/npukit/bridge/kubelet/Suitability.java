package io.npukit.bridge.kubelet;

import io.npukit.dcmi.Family;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.Product;
import java.util.Optional;

/** The vendor's rules on which hardware a way of offering chips needs. Pure. */
final class Suitability {
  private Suitability() {}

  /** Returns why a surveyed node cannot be served with these settings, with the remedy. */
  static Optional<String> objection(NodeSnapshot node, NodeSettings mode, BridgeSettings settings) {
    Product product = node.product().orElseThrow();
    if (mode.has(NodeSettings.Option.DYNAMIC_VNPUS)) {
      return againstDynamicVnpus(node, product);
    }
    if (settings.byModel()) {
      return againstModels(node);
    }
    return settings.replicas() > 1 && product.family() == Family.ASCEND_310P
        ? againstSharing(node)
        : Optional.empty();
  }

  private static Optional<String> againstDynamicVnpus(NodeSnapshot node, Product product) {
    boolean suits =
        product.family() == Family.ASCEND_A2
            || (product.family() == Family.ASCEND_310P
                && node.listed().stream().noneMatch(Suitability::isOnADuo));
    return suits
        ? Optional.empty()
        : Optional.of(
            "-presetVirtualDevice=false needs A2 chips, or 310P chips without an Atlas 300I Duo,"
                + " and this node is of the kind \""
                + product.name()
                + "\". Remove the flag on this node.");
  }

  private static boolean isOnADuo(ChipStatus chip) {
    return chip.chip().address().index() > 0 || chip.chip().product().orElse("").contains("Duo");
  }

  private static Optional<String> againstModels(NodeSnapshot node) {
    return node.listed().stream()
        .filter(chip -> Catalogue.model(chip.chip()).isEmpty())
        .findFirst()
        .map(
            chip ->
                "-use310PMixedInsert takes only Atlas 300V, 300V Pro and 300I Pro cards, and %s is \"%s\". Remove the flag on this node."
                    .formatted(
                        node.nameOf(chip.id()), chip.chip().product().orElse(chip.chip().name())));
  }

  private static Optional<String> againstSharing(NodeSnapshot node) {
    return node.listed().stream()
        .filter(chip -> !chip.vnpus().isEmpty())
        .findFirst()
        .map(
            chip ->
                "-shareDevCount cannot be used with vNPUs, and %s has one. Destroy the vNPUs with npu-smi, or remove the flag."
                    .formatted(node.nameOf(chip.id())));
  }
}
