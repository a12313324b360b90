package io.npukit.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The kinds of server that a Node's labels can name. */
enum ServerShape {
  TWO_RINGS(8, 8),
  ONE_RING(8, 4),
  TRAINING_CARDS(64, 64),
  A2(8, 8),
  A2_BOX16(16, 16),
  A3(16, 16),
  ATLAS_300I(64, 64),
  ATLAS_300I_DUO(64, 64),
  SINGLE_CHIP_CARDS(64, 64);

  private static final String LABEL = "accelerator-type";

  private static final String OWN_MACHINE = "pass its Machine to toNode";

  private final int idLimit;
  private final int maxChips;

  ServerShape(int idLimit, int maxChips) {
    this.idLimit = idLimit;
    this.maxChips = maxChips;
  }

  /** Returns the shape, unless the node leaves it open or contradicts itself. */
  static ServerShape of(
      String node, DeviceType type, Map<String, String> labels, Optional<NodeMetadata> metadata)
      throws FormatException {
    return switch (type.name()) {
      case "Ascend910" ->
          training(
              node, labels.getOrDefault(LABEL, ""), metadata.filter(NodeMetadata::a3).isPresent());
      case "Ascend310" ->
          labels.getOrDefault("node.kubernetes.io/npu.chip.name", "").startsWith("310B")
              ? SINGLE_CHIP_CARDS
              : ATLAS_300I;
      case "Ascend310B" -> SINGLE_CHIP_CARDS;
      case "Ascend310P" -> inference(node, labels, metadata.isPresent());
      default ->
          throw refuse(
              node,
              "the wiring of " + type.name() + " is unknown",
              "Describe it, and " + OWN_MACHINE);
    };
  }

  private static ServerShape training(String node, String label, boolean a3)
      throws FormatException {
    Optional<ServerShape> named = named(label);
    if (a3 && named.orElse(A3) != A3) {
      throw refuse(
          node,
          "its plugin reports an A3 server, but its %s is %s".formatted(LABEL, Source.quote(label)),
          "Set the label to module-a3-16 or module-a3-16-super-pod");
    }
    if (a3) {
      return A3;
    }
    return named.orElseThrow(
        () ->
            refuse(
                node,
                "its label %s is %s"
                    .formatted(LABEL, label.isEmpty() ? "missing" : Source.quote(label)),
                "Set it to module, half, card, module-910b-8, module-910b-16 or module-a3-16, or "
                    + OWN_MACHINE));
  }

  private static Optional<ServerShape> named(String label) {
    return switch (label) {
      case "module" -> Optional.of(TWO_RINGS);
      case "half" -> Optional.of(ONE_RING);
      case "module-910b-8" -> Optional.of(A2);
      case "module-910b-16" -> Optional.of(A2_BOX16);
      case "module-a3-16", "module-a3-16-super-pod" -> Optional.of(A3);
      case "card" -> Optional.of(TRAINING_CARDS);
      default -> label.startsWith("card-") ? Optional.of(SINGLE_CHIP_CARDS) : Optional.empty();
    };
  }

  private static ServerShape inference(
      String node, Map<String, String> labels, boolean pluginMarksDuos) throws FormatException {
    if ("card-300i-duo".equals(labels.get("infer-card-type"))) {
      return ATLAS_300I_DUO;
    }
    if (pluginMarksDuos) {
      return SINGLE_CHIP_CARDS;
    }
    throw refuse(
        node,
        "its plugin does not say whether the cards are Duos",
        "If they are, label it infer-card-type=card-300i-duo; else " + OWN_MACHINE);
  }

  /**
   * Returns the machine.
   *
   * @param listed the chips that the node itself names, which must suit this shape
   * @param claimed chips that only pods name; those that cannot exist are dropped
   */
  Machine wire(String node, ChipSet listed, ChipSet claimed) throws FormatException {
    ChipSet possible = ChipSet.range(0, idLimit);
    if (!possible.containsAll(listed) || listed.size() > maxChips) {
      throw refuse(
          node,
          "its labels allow %s chips with IDs below %s, and it lists %s with IDs up to %s"
              .formatted(maxChips, idLimit, listed.size(), listed.toList().get(listed.size() - 1)),
          "Correct its " + LABEL + ", or " + OWN_MACHINE);
    }
    ChipSet chips = listed.union(claimed.intersect(possible));
    return switch (this) {
      case TWO_RINGS, ONE_RING -> Machine.ascend910(chips);
      case TRAINING_CARDS -> Machine.trainingCards(chips);
      case A2 -> Machine.a2(chips);
      case A2_BOX16 -> Machine.a2Box16(chips);
      case A3 -> Machine.a3(chips);
      case ATLAS_300I -> Machine.atlas300I(cards(chips, 4));
      case ATLAS_300I_DUO -> Machine.atlas300IDuo(cards(chips, 2));
      case SINGLE_CHIP_CARDS -> Machine.independent(chips);
    };
  }

  /** Nodes do not publish their cards, so this divides the IDs as the vendor's scheduler does. */
  private List<ChipSet> cards(ChipSet chips, int perCard) {
    return IntStream.range(0, idLimit / perCard)
        .mapToObj(card -> chips.intersect(ChipSet.range(card * perCard, (card + 1) * perCard)))
        .toList();
  }

  private static FormatException refuse(String node, String cause, String remedy) {
    return new FormatException(
        "Cannot tell what machine the node %s is: %s. %s."
            .formatted(Source.quote(node), cause, remedy));
  }
}
