package io.npukit.bridge.dra;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.vnpu.Template;
import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.Vnpu;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.Product;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A surveyed node in the terms of the scheduler. Pure. */
record Offers(NodeSnapshot node, Hardware hardware) {
  private static final int MEGABYTES_PER_GIGABYTE = 1024;

  /**
   * Returns the chips and static vNPUs in order, but for those that the other API may still hold.
   */
  List<Offer> all() {
    if (node.occupancy().hidesChips()) {
      return List.of();
    }
    Machine machine = node.machine().orElseThrow();
    List<ChipStatus> whole = node.whole();
    boolean wholeNode = offersAll(machine);
    List<Offer> offers = new ArrayList<>();
    for (ChipStatus chip : node.listed()) {
      if (node.occupancy().granted().contains(chip.id())) {
        continue;
      }
      if (whole.contains(chip)) {
        offers.add(whole(chip, machine, wholeNode));
      }
      node.staticVnpus(chip).stream()
          .sorted(Comparator.comparing(Vnpu::id))
          .forEach(vnpu -> offers.add(part(chip, vnpu)));
    }
    return offers;
  }

  /**
   * A claim for all devices takes whatever the slices list, so they must say when that is less than
   * the node. A server with HCCS has 4, 8 or 16 chips, and any other count has lost one.
   */
  private boolean offersAll(Machine machine) {
    boolean server =
        !node.product().orElseThrow().deviceType().startsWith("Ascend310")
            && machine.groups().stream().anyMatch(group -> group.size() > 1);
    return node.gaps().isEmpty()
        && node.occupancy().granted().isEmpty()
        && node.whole().size() == node.listed().size()
        && node.listed().stream().allMatch(Offers::isFit)
        && (!server || Integer.bitCount(machine.chips().size()) == 1);
  }

  private Offer whole(ChipStatus chip, Machine machine, boolean wholeNode) {
    Map<String, Object> attributes = common(chip, "chip");
    attributes.put("hccsGroup", hccsGroup(chip, machine));
    attributes.put("wholeNode", wholeNode);
    attributes.put("networkHealthy", chip.networkHealthy());
    Map<String, String> capacity = new HashMap<>();
    chip.capacity()
        .flatMap(size -> size.aiCores().toOptional())
        .ifPresent(cores -> capacity.put("aiCores", cores.toString()));
    Optional.ofNullable(hardware.ddrMegabytes().get(chip.id()))
        .or(
            () ->
                chip.capacity()
                    .flatMap(size -> size.hbmMegabytes().toOptional())
                    .map(Long::valueOf))
        .filter(megabytes -> megabytes > 0)
        .ifPresent(megabytes -> capacity.put("memory", quantity(megabytes)));
    return new Offer(ClaimNames.device(new Token(chip.id())), attributes, capacity, isFit(chip));
  }

  private Offer part(ChipStatus chip, Vnpu vnpu) {
    Map<String, Object> attributes = common(chip, "vnpu");
    attributes.put("template", vnpu.template());
    Map<String, String> capacity = new HashMap<>();
    Template.named(vnpu.template())
        .ifPresent(
            template -> {
              capacity.put("aiCores", Integer.toString(template.cores()));
              template.memoryGigabytes().ifPresent(size -> capacity.put("memory", size + "Gi"));
            });
    return new Offer(
        ClaimNames.device(Token.vnpu(chip.id(), vnpu.id())), attributes, capacity, isFit(chip));
  }

  private Map<String, Object> common(ChipStatus status, String type) {
    Chip chip = status.chip();
    Product product = node.product().orElseThrow();
    Map<String, Object> attributes = new HashMap<>();
    attributes.put("type", type);
    attributes.put("product", chip.product().orElse(product.name()));
    attributes.put("deviceType", product.family().vendorName());
    attributes.put("chipName", chip.name());
    attributes.put("physicId", status.id().value());
    if (product.family() == Family.ASCEND_A3) {
      attributes.put("module", status.id().value() / 2);
    } else {
      attributes.put("card", chip.address().card().value());
    }
    status.numaNode().ifPresent(numaNode -> attributes.put("numaNode", numaNode));
    Optional.ofNullable(hardware.pcieRoots().get(status.id()))
        .ifPresent(root -> attributes.put("resource.kubernetes.io/pcieRoot", root));
    hardware.driverVersion().ifPresent(version -> attributes.put("driverVersion", version));
    return attributes;
  }

  /**
   * Numbers the allocator's groups. The chips of an Atlas 300I card have no links, so each is
   * alone.
   */
  private int hccsGroup(ChipStatus chip, Machine machine) {
    int id = chip.id().value();
    if (node.product().orElseThrow().family() == Family.ASCEND_310) {
      return id;
    }
    List<ChipSet> groups = machine.groups();
    return IntStream.range(0, groups.size())
        .filter(index -> groups.get(index).contains(id))
        .findFirst()
        .orElseThrow();
  }

  private static boolean isFit(ChipStatus chip) {
    return chip.availability() == Availability.AVAILABLE;
  }

  private static String quantity(long megabytes) {
    return megabytes % MEGABYTES_PER_GIGABYTE == 0
        ? megabytes / MEGABYTES_PER_GIGABYTE + "Gi"
        : megabytes + "Mi";
  }
}
