package io.npukit.node;

import io.npukit.dcmi.Chip;
import java.util.Optional;

/**
 * All that is known of one chip. A chip that was seen once keeps its record.
 *
 * @param chip its identity at the last scan that found it
 * @param missing whether the driver has stopped listing it
 * @param details the last good answers to the queries beside health
 * @param passedOver whether the kubelet has offered it to a new pod while it was unfit for one,
 *     which shows that no pod holds it, whatever the other sources say
 */
record ChipRecord(
    Chip chip, boolean missing, HealthRecord health, Details details, boolean passedOver) {

  record Details(
      Optional<Integer> vnpus,
      int processes,
      boolean linkUp,
      Optional<Capacity> capacity,
      Optional<Addressing> addressing) {}

  static ChipRecord firstSeen(Chip chip) {
    return new ChipRecord(
        chip,
        false,
        HealthRecord.UNKNOWN,
        new Details(Optional.empty(), 0, true, Optional.empty(), Optional.empty()),
        false);
  }

  ChipRecord seenAs(Chip found) {
    return new ChipRecord(found, false, health, details, passedOver);
  }

  ChipRecord asMissing() {
    return new ChipRecord(chip, true, health.asLost(), details, passedOver);
  }

  ChipRecord with(HealthRecord next) {
    return new ChipRecord(chip, missing, next, details, passedOver);
  }

  ChipRecord with(Input.Inspected answers) {
    Details next =
        new Details(
            answers.vnpus().or(details::vnpus),
            answers.processes().orElse(details.processes()),
            answers.linkUp().orElse(details.linkUp()),
            details.capacity(),
            details.addressing());
    return new ChipRecord(chip, missing, health, next, passedOver);
  }

  ChipRecord with(Capacity capacity) {
    Details next =
        new Details(
            details.vnpus(),
            details.processes(),
            details.linkUp(),
            Optional.of(capacity),
            details.addressing());
    return new ChipRecord(chip, missing, health, next, passedOver);
  }

  ChipRecord with(Addressing answers) {
    Addressing known = details.addressing().map(old -> old.updatedBy(answers)).orElse(answers);
    Details next =
        new Details(
            details.vnpus(),
            details.processes(),
            details.linkUp(),
            details.capacity(),
            Optional.of(known));
    return new ChipRecord(chip, missing, health, next, passedOver);
  }

  ChipRecord withPassedOver(boolean next) {
    return new ChipRecord(chip, missing, health, details, next);
  }
}
