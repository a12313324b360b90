package io.npukit.dcmi;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One scan's answers, merged with what earlier scans knew.
 *
 * @param generation that of the library while it was asked
 * @param addresses all that the card table held
 * @param chips those listed in the inventory
 * @param settled the chips that need not be asked again in this generation
 */
record ScanResult(
    int generation,
    Set<ChipAddress> addresses,
    Map<ChipAddress, Chip> chips,
    Set<ChipAddress> settled,
    List<String> gaps) {

  static final ScanResult NONE = new ScanResult(-1, Set.of(), Map.of(), Set.of(), List.of());

  /**
   * Returns the next result. Gaps for chips follow those for cards, in the order of the answers.
   */
  ScanResult merge(int now, Map<ChipAddress, Identification> answers, List<String> cardGaps) {
    Map<ChipAddress, Chip> listed = new HashMap<>();
    Set<ChipAddress> done = new HashSet<>();
    List<String> missing = new ArrayList<>(cardGaps);
    answers.forEach(
        (address, answer) -> {
          Optional<Chip> chip = best(address, answer, answers.keySet());
          Optional<ChipAddress> rival = chip.flatMap(it -> rival(it, answers));
          if (chip.isEmpty()) {
            missing.add("Cannot identify " + address + ": " + answer.chip().describe() + ".");
          } else if (rival.isPresent()) {
            missing.add(
                "Cannot identify %s: %s reports the same physical ID, %d."
                    .formatted(address, rival.get(), chip.get().physicalId().value()));
          } else {
            listed.put(address, chip.get());
            if (answer.settled()) {
              done.add(address);
            }
          }
        });
    return new ScanResult(
        now,
        Set.copyOf(answers.keySet()),
        Map.copyOf(listed),
        Set.copyOf(done),
        List.copyOf(missing));
  }

  Inventory inventory() {
    List<Chip> sorted = new ArrayList<>(chips.values());
    sorted.sort(Comparator.comparing(Chip::physicalId));
    return new Inventory(sorted, gaps);
  }

  /** What was known stands in for what cannot be read, unless the address is now another chip's. */
  private Optional<Chip> best(ChipAddress address, Identification answer, Set<ChipAddress> table) {
    Chip known = chips.get(address);
    Optional<Chip> fresh = answer.chip().toOptional();
    if (known == null || answer.settled()) {
      return fresh;
    }
    // When a card loses or gains a chip, the indices of its other chips move.
    boolean sameChip =
        answer
            .physicalId()
            .map(known.physicalId()::equals)
            .orElseGet(() -> size(address.card(), table) == size(address.card(), addresses));
    if (!sameChip) {
      return fresh;
    }
    return Optional.of(
        new Chip(
            known.physicalId(),
            answer.logicId().orElse(known.logicId()),
            address,
            known.family().or(() -> fresh.flatMap(Chip::family)),
            known.name(),
            fresh.flatMap(Chip::product).or(known::product),
            fresh.map(Chip::boardId).filter(id -> id.isPresent()).orElse(known.boardId()),
            fresh.flatMap(Chip::pciAddress).or(known::pciAddress)));
  }

  private static long size(CardId card, Set<ChipAddress> table) {
    return table.stream().filter(address -> address.card().equals(card)).count();
  }

  /** Neither of two chips with one ID can be believed. A chip that is only remembered gives way. */
  private static Optional<ChipAddress> rival(Chip chip, Map<ChipAddress, Identification> answers) {
    for (Map.Entry<ChipAddress, Identification> other : answers.entrySet()) {
      if (!other.getKey().equals(chip.address())
          && other.getValue().physicalId().equals(Optional.of(chip.physicalId()))) {
        return Optional.of(other.getKey());
      }
    }
    return Optional.empty();
  }
}
