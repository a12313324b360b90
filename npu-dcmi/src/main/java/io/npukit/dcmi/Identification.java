package io.npukit.dcmi;

import java.util.Optional;
import java.util.OptionalInt;

/**
 * What one attempt to identify a chip has learned.
 *
 * @param chip a value only if nothing that decides the chip's family or wiring is in doubt
 * @param settled whether asking again could add nothing
 */
record Identification(
    Optional<LogicId> logicId,
    Optional<PhysicalId> physicalId,
    Reading<Chip> chip,
    boolean settled) {

  /** Asks the driver; runs on a thread of the gate. */
  static Identification of(ChipAddress address, Binding binding) {
    Reading<LogicId> logicId = binding.logicId(address);
    Reading<PhysicalId> physicalId = logicId.flatMap(binding::physicalId);
    Reading<String> named = physicalId.flatMap(id -> binding.name(address));
    if (!(named instanceof Reading.Value<String> name)) {
      return failed(logicId.toOptional(), physicalId.toOptional(), named);
    }
    Reading<Binding.Pci> pci = binding.pci(address);
    Reading<Integer> board = binding.boardId(address);
    Optional<Family> family = Families.classify(pci.toOptional(), board.toOptional(), name.value());
    Reading<String> product =
        family.filter(Identification::hasNoProductName).isPresent()
            ? new Reading.Unsupported<>("dcmi_get_product_type")
            : binding.product(address);

    Optional<Reading<?>> doubt = doubt(family, pci, board, product);
    if (doubt.isPresent()) {
      return failed(logicId.toOptional(), physicalId.toOptional(), doubt.get());
    }
    Chip chip =
        new Chip(
            physicalId.toOptional().orElseThrow(),
            logicId.toOptional().orElseThrow(),
            address,
            family,
            name.value(),
            product.toOptional(),
            board.toOptional().map(OptionalInt::of).orElse(OptionalInt.empty()),
            pci.toOptional().map(Binding.Pci::address));
    return found(chip, !isFailure(pci) && !isFailure(board) && !isFailure(product));
  }

  static Identification found(Chip chip, boolean settled) {
    return new Identification(
        Optional.of(chip.logicId()),
        Optional.of(chip.physicalId()),
        new Reading.Value<>(chip),
        settled);
  }

  /** The reading must not be a value. */
  static Identification failed(
      Optional<LogicId> logicId, Optional<PhysicalId> physicalId, Reading<?> failure) {
    Reading<Chip> chip =
        failure.map(
            value -> {
              throw new IllegalArgumentException("Not a failure: " + value);
            });
    return new Identification(logicId, physicalId, chip, false);
  }

  /** Returns the failed reading without which the chip could be taken for something else. */
  private static Optional<Reading<?>> doubt(
      Optional<Family> family,
      Reading<Binding.Pci> pci,
      Reading<Integer> board,
      Reading<String> product) {
    if (family.isEmpty() && isFailure(pci)) {
      return Optional.of(pci);
    }
    boolean oneWiring =
        family.filter(it -> it == Family.ASCEND_310 || it == Family.ASCEND_310B).isPresent();
    if (isFailure(board) && !oneWiring) {
      return Optional.of(board);
    }
    // Only the product tells SoC boards apart, and their device nodes differ. On PCIe cards the
    // query fails for good if the driver does not know the card, which must still be served.
    if (isFailure(product) && !(pci instanceof Reading.Value)) {
      return Optional.of(product);
    }
    return Optional.empty();
  }

  private static boolean hasNoProductName(Family family) {
    return family == Family.ASCEND_910 || family == Family.ASCEND_A2 || family == Family.ASCEND_A3;
  }

  private static boolean isFailure(Reading<?> reading) {
    return reading instanceof Reading.Failed;
  }
}
