package io.npukit.bridge.kubelet;

import io.npukit.dcmi.Family;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Vnpu;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSettings.Option;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.Product;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Decides which resources and devices the kubelet is told of. Pure. */
final class Offers {
  private final Product product;
  private final BridgeSettings settings;
  private final boolean cores;
  private final Catalogue catalogue;

  Offers(Product product, NodeSettings node, BridgeSettings settings) {
    this.product = product;
    this.settings = settings;
    this.cores = node.has(Option.DYNAMIC_VNPUS);
    this.catalogue = new Catalogue(product.deviceType(), node.has(Option.EDGE), settings.renamed());
  }

  Catalogue catalogue() {
    return catalogue;
  }

  /** Returns whether chips are offered as replicas. */
  boolean shares() {
    return settings.replicas() > 1 && canShare(product.family());
  }

  static boolean canShare(Family family) {
    return family == Family.ASCEND_310P || family == Family.ASCEND_310B;
  }

  /** Returns each resource's tokens, in order, each with the chip that it stands for. */
  Map<DeviceNames, Map<Token, ChipStatus>> of(NodeSnapshot node) {
    Map<DeviceNames, Map<Token, ChipStatus>> offers = new LinkedHashMap<>();
    if (cores) {
      forEachAlias(node, node.listed(), tokensOf(offers, Catalogue.CORES)::put);
      return offers;
    }
    if (settings.byModel()) {
      // A model whose chips are all split keeps its resource, as the plain one does.
      node.listed()
          .forEach(chip -> Catalogue.model(chip.chip()).ifPresent(it -> tokensOf(offers, it)));
      forEachAlias(
          node,
          node.whole(),
          (token, chip) ->
              Catalogue.model(chip.chip()).ifPresent(it -> tokensOf(offers, it).put(token, chip)));
    } else if (shares()) {
      addReplicas(node, tokensOf(offers, catalogue.chips()));
    } else {
      forEachAlias(node, node.whole(), tokensOf(offers, catalogue.chips())::put);
    }
    for (ChipStatus chip : node.listed()) {
      for (Vnpu vnpu : node.staticVnpus(chip)) {
        catalogue
            .vnpus(vnpu.template())
            .ifPresent(it -> tokensOf(offers, it).put(Token.vnpu(chip.id(), vnpu.id()), chip));
      }
    }
    return offers;
  }

  /**
   * Returns whether a chip is held by an ID that is not among these offers, as after a change of
   * flags or the end of a static vNPU. It is kept from pods until the kubelet forgets that ID.
   */
  static boolean hasLeftovers(NodeSnapshot node, Map<DeviceNames, Map<Token, ChipStatus>> offers) {
    Map<Token, PhysicalId> held = node.occupancy().ledger().pairs();
    offers.values().forEach(tokens -> held.keySet().removeAll(tokens.keySet()));
    return node.listed().stream().anyMatch(chip -> held.containsValue(chip.id()));
  }

  /** Returns what an admin might expect to be offered and is not, in words. */
  List<String> omissions(NodeSnapshot node) {
    List<String> omissions = new ArrayList<>();
    if (settings.replicas() > 1 && !shares()) {
      omissions.add(
          "-shareDevCount=%d acts on 310P and 310B only, so the chips of this node (%s) are served whole."
              .formatted(settings.replicas(), product.name()));
    }
    for (ChipStatus chip : cores ? List.<ChipStatus>of() : node.listed()) {
      if (settings.byModel() && Catalogue.model(chip.chip()).isEmpty()) {
        omissions.add(
            "%s is not offered: -use310PMixedInsert has no resource for its card model."
                .formatted(node.nameOf(chip.id())));
      }
      for (Vnpu vnpu : node.staticVnpus(chip)) {
        if (catalogue.vnpus(vnpu.template()).isEmpty()) {
          omissions.add(
              "The vNPU %d of %s is not offered: its template \"%s\" has no resource name. Make it again from another template."
                  .formatted(vnpu.id().value(), node.nameOf(chip.id()), vnpu.template()));
        }
      }
    }
    return omissions;
  }

  private void addReplicas(NodeSnapshot node, Map<Token, ChipStatus> tokens) {
    for (ChipStatus chip : node.whole()) {
      for (int index = 0; index < settings.replicas(); index++) {
        tokens.put(Token.replica(chip.id(), index), chip);
      }
    }
  }

  private static void forEachAlias(
      NodeSnapshot node, List<ChipStatus> among, BiConsumer<Token, ChipStatus> action) {
    Map<PhysicalId, ChipStatus> chips = new HashMap<>();
    among.forEach(chip -> chips.put(chip.id(), chip));
    node.occupancy()
        .aliases()
        .pairs()
        .forEach(
            (token, id) ->
                Optional.ofNullable(chips.get(id)).ifPresent(chip -> action.accept(token, chip)));
  }

  private static Map<Token, ChipStatus> tokensOf(
      Map<DeviceNames, Map<Token, ChipStatus>> offers, DeviceNames resource) {
    return offers.computeIfAbsent(resource, unused -> new TreeMap<>());
  }
}
