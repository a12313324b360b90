package io.npukit.node;

import static io.npukit.node.ContainerKit.EDGE_310B;
import static io.npukit.node.ContainerKit.SOC_A1;
import static io.npukit.node.ContainerKit.STANDARD;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Family;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One description per product: how to recognise it, how its chips are wired, and what a container
 * needs on it. A new card is a new entry in {@link #CATALOGUE}.
 */
public final class Product {
  /** In order of recognition. Each family ends with an entry that takes its unknown variants. */
  private static final List<Product> CATALOGUE =
      List.of(
          new Product("Atlas 300I", Family.ASCEND_310, chips -> true, Product::atlas300I, STANDARD)
              .resetting(ResetScope.CHIP),
          new Product(
              "Atlas 200I A2 or 500 A2",
              Family.ASCEND_310B,
              chips -> true,
              byId(Machine::independent),
              EDGE_310B),
          new Product(
                  "Atlas 200I SoC A1",
                  Family.ASCEND_310P,
                  chips -> models(chips).contains("Atlas 200I SoC A1"),
                  byId(Machine::independent),
                  SOC_A1)
              .withoutRuntime(),
          new Product(
                  "mixed 310P cards",
                  Family.ASCEND_310P,
                  chips -> models(chips).size() > 1,
                  Product::cards310P,
                  STANDARD)
              .withoutRuntime(),
          new Product(
              "Atlas 300I Duo", Family.ASCEND_310P, Product::hasDuo, Product::cards310P, STANDARD),
          new Product(
              "single-chip 310P cards",
              Family.ASCEND_310P,
              chips -> true,
              byId(Machine::independent),
              STANDARD),
          new Product(
                  "Atlas 300T",
                  Family.ASCEND_910,
                  boards(0x01, 0x03, 0x06),
                  byId(Machine::trainingCards),
                  STANDARD)
              .resetting(ResetScope.RING),
          new Product(
                  "Atlas 800 training server",
                  Family.ASCEND_910,
                  chips -> true,
                  byId(Machine::ascend910),
                  STANDARD)
              .resetting(ResetScope.RING),
          // The vendor resets these together, and no source shows that they go down apart.
          new Product(
                  "Atlas A2 without HCCS",
                  Family.ASCEND_A2,
                  boards(0x10, 0x11, 0x12, 0x13),
                  byId(Machine::independent),
                  STANDARD)
              .resetting(ResetScope.NODE),
          new Product(
              "Atlas A2 without HCCS",
              Family.ASCEND_A2,
              boards(0x28, 0x29, 0x33, 0x37, 0x3C),
              byId(Machine::independent),
              STANDARD),
          new Product(
                  "Atlas A2 Box16",
                  Family.ASCEND_A2,
                  boards(0x50, 0x51, 0x52, 0x53, 0x54).or(chips -> chips.size() > 8),
                  byId(Machine::a2Box16),
                  STANDARD)
              .resetting(ResetScope.NODE),
          new Product(
                  "Atlas A2 server", Family.ASCEND_A2, chips -> true, byId(Machine::a2), STANDARD)
              .resetting(ResetScope.NODE),
          new Product(
                  "Atlas A3 server", Family.ASCEND_A3, chips -> true, byId(Machine::a3), STANDARD)
              .resetting(ResetScope.CARD_AND_BROTHER));

  private final String name;
  private final Family family;
  private final Predicate<List<Chip>> recognises;
  private final Function<List<Chip>, Machine> wiring;
  private final ContainerKit kit;
  private final boolean runtimeWorks;
  private final ResetScope resetScope;

  private Product(
      String name,
      Family family,
      Predicate<List<Chip>> recognises,
      Function<List<Chip>, Machine> wiring,
      ContainerKit kit) {
    this(name, family, recognises, wiring, kit, true, ResetScope.CARD);
  }

  private Product(
      String name,
      Family family,
      Predicate<List<Chip>> recognises,
      Function<List<Chip>, Machine> wiring,
      ContainerKit kit,
      boolean runtimeWorks,
      ResetScope resetScope) {
    this.name = name;
    this.family = family;
    this.recognises = recognises;
    this.wiring = wiring;
    this.kit = kit;
    this.runtimeWorks = runtimeWorks;
    this.resetScope = resetScope;
  }

  /** Returns the product that the first chip of a known family belongs to, with its siblings. */
  static Optional<Product> of(List<Chip> chips) {
    return chips.stream()
        .filter(chip -> chip.family().isPresent())
        .min(Comparator.comparing(Chip::physicalId))
        .flatMap(Chip::family)
        .map(family -> of(family, chips));
  }

  static Product of(Family family, List<Chip> chips) {
    List<Chip> own = ofFamily(family, chips);
    return CATALOGUE.stream()
        .filter(product -> product.family == family && product.recognises.test(own))
        .findFirst()
        .orElseThrow();
  }

  /** Returns a name for people, such as {@code Atlas 300I Duo}. */
  public String name() {
    return name;
  }

  /** Returns the vendor's device type, such as {@code Ascend910}, which names the resource. */
  public String deviceType() {
    return switch (family) {
      case ASCEND_310, ASCEND_310B -> "Ascend310";
      case ASCEND_310P -> "Ascend310P";
      case ASCEND_910, ASCEND_A2, ASCEND_A3 -> "Ascend910";
    };
  }

  /** Returns the family of its chips. */
  public Family family() {
    return family;
  }

  ResetScope resetScope() {
    return resetScope;
  }

  ContainerKit kit() {
    return kit;
  }

  /** Returns whether the Ascend container runtime can be relied on for this product. */
  boolean runtimeWorks() {
    return runtimeWorks;
  }

  /** Returns the wiring of those of the chips that are of this product's family. */
  Machine wire(List<Chip> chips) {
    return wiring.apply(ofFamily(family, chips));
  }

  @Override
  public String toString() {
    return name;
  }

  private Product withoutRuntime() {
    return new Product(name, family, recognises, wiring, kit, false, resetScope);
  }

  /** Replaces the default, which is the card. */
  private Product resetting(ResetScope scope) {
    return new Product(name, family, recognises, wiring, kit, runtimeWorks, scope);
  }

  private static List<Chip> ofFamily(Family family, List<Chip> chips) {
    return chips.stream().filter(chip -> chip.family().equals(Optional.of(family))).toList();
  }

  private static Predicate<List<Chip>> boards(Integer... ids) {
    Set<Integer> boards = Set.of(ids);
    return chips -> chips.stream().anyMatch(chip -> boards.contains(chip.boardId().orElse(-1)));
  }

  private static List<String> models(List<Chip> chips) {
    return chips.stream().flatMap(chip -> chip.product().stream()).distinct().toList();
  }

  private static boolean hasDuo(List<Chip> chips) {
    return chips.stream()
        .anyMatch(chip -> chip.address().index() > 0 || chip.product().orElse("").contains("Duo"));
  }

  private static Function<List<Chip>, Machine> byId(Function<ChipSet, Machine> machine) {
    return chips -> machine.apply(ids(chips));
  }

  private static Machine atlas300I(List<Chip> chips) {
    return Machine.atlas300I(cards(chips));
  }

  private static Machine cards310P(List<Chip> chips) {
    return hasDuo(chips) ? Machine.atlas300IDuo(cards(chips)) : Machine.independent(ids(chips));
  }

  private static ChipSet ids(List<Chip> chips) {
    return ChipSet.copyOf(chips.stream().map(chip -> chip.physicalId().value()).toList());
  }

  /** Groups by the driver's card IDs: physical IDs say nothing of cards on a host with gaps. */
  private static List<ChipSet> cards(List<Chip> chips) {
    Map<Integer, ChipSet> cards = new TreeMap<>();
    for (Chip chip : chips) {
      cards.merge(
          chip.address().card().value(), ChipSet.of(chip.physicalId().value()), ChipSet::union);
    }
    return List.copyOf(cards.values());
  }
}
