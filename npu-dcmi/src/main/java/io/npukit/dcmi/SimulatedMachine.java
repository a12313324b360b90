package io.npukit.dcmi;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The chips of a machine that {@link SimulatedDriver} can play. Card, logic and physical IDs all
 * differ, so that code which confuses them fails.
 *
 * @param product empty where the driver has none
 * @param buses the PCI bus of each chip, in order of physical ID
 */
record SimulatedMachine(
    String name,
    Family family,
    String chipName,
    String product,
    int boardId,
    int chipsPerCard,
    String buses) {

  static final List<SimulatedMachine> ALL =
      List.of(
          new SimulatedMachine(
              "910-8", Family.ASCEND_910, "910ProB", "", 0x28, 1, "c1 81 41 01 c2 82 42 02"),
          new SimulatedMachine("910-4", Family.ASCEND_910, "910A", "", 0x02, 1, "c1 81 41 01"),
          new SimulatedMachine("300T-2", Family.ASCEND_910, "910A", "", 0x01, 1, "3b 86"),
          new SimulatedMachine(
              "A2-8", Family.ASCEND_A2, "910B3", "", 0x30, 1, "c1 c2 81 82 01 02 41 42"),
          new SimulatedMachine(
              "A2-16",
              Family.ASCEND_A2,
              "910B2C",
              "",
              0x53,
              1,
              "5a 19 49 39 da 99 b8 c8 59 18 48 38 d9 98 b9 c9"),
          new SimulatedMachine(
              "A3-16",
              Family.ASCEND_A3,
              "Ascend910",
              "",
              0xB1,
              2,
              "9d 9f 99 9b 95 97 91 93 8d 8f 89 8b 85 87 81 83"),
          new SimulatedMachine(
              "300I-16",
              Family.ASCEND_310,
              "310",
              "Atlas 300I Model 3000",
              0x03,
              4,
              "03 04 05 06 0b 0c 0d 0e 83 84 85 86 8b 8c 8d 8e"),
          new SimulatedMachine(
              "300I-Duo-8",
              Family.ASCEND_310P,
              "310P3",
              "Atlas 300I Duo",
              0x97,
              2,
              "01 01 02 02 81 81 82 82"));

  List<Chip> chips() {
    List<String> bus = List.of(buses.split(" "));
    List<Chip> chips = new ArrayList<>();
    for (int physical = 0; physical < bus.size(); physical++) {
      CardId card = new CardId(2 + 3 * (physical / chipsPerCard));
      chips.add(
          new Chip(
              new PhysicalId(physical),
              new LogicId((physical + 1) % bus.size()),
              new ChipAddress(card, physical % chipsPerCard),
              Optional.of(family),
              chipName,
              product.isEmpty() ? Optional.empty() : Optional.of(product),
              OptionalInt.of(boardId),
              Optional.of("0000:" + bus.get(physical) + ":00.0")));
    }
    return List.copyOf(chips);
  }

  /** Server 3 of super pod 7. The chip's ID packs the server, the card, the die and the chip. */
  static SuperPodInfo superPodOf(PhysicalId id) {
    int server = 3;
    long chip = id.value();
    return new SuperPodInfo(
        (server << 22) | ((chip / 2) << 18) | ((chip % 2) << 16) | chip, 7, server);
  }

  /** Returns the chips that a reset of this one takes down, itself included. */
  List<Chip> resetGroup(Chip chip) {
    return chips().stream().filter(other -> resetGroupOf(other) == resetGroupOf(chip)).toList();
  }

  private int resetGroupOf(Chip chip) {
    int physical = chip.physicalId().value();
    return switch (family) {
      case ASCEND_310, ASCEND_310B -> physical;
      case ASCEND_310P -> physical / chipsPerCard;
      // Board 1 is the 300T, a card without HCCS.
      case ASCEND_910 -> boardId == 0x01 ? physical : physical / 4;
      case ASCEND_A2 -> 0;
      case ASCEND_A3 -> physical / chipsPerCard % 4;
    };
  }

  Optional<CardId> brotherOf(Chip chip) {
    return resetGroup(chip).stream()
        .map(other -> other.address().card())
        .filter(card -> !card.equals(chip.address().card()))
        .findFirst();
  }

  boolean hasNetwork() {
    return family == Family.ASCEND_910 || family == Family.ASCEND_A2 || family == Family.ASCEND_A3;
  }

  int aiCores() {
    return switch (family) {
      case ASCEND_310, ASCEND_310B -> 2;
      case ASCEND_310P -> 8;
      case ASCEND_910 -> 32;
      case ASCEND_A2, ASCEND_A3 -> chipName.startsWith("910B2") ? 24 : 20;
    };
  }

  int hbmMegabytes() {
    return switch (family) {
      case ASCEND_310, ASCEND_310B, ASCEND_310P -> 0;
      case ASCEND_910 -> 32768;
      case ASCEND_A2, ASCEND_A3 -> 65536;
    };
  }

  boolean hasEventsAndVnpus() {
    return family != Family.ASCEND_310;
  }
}
