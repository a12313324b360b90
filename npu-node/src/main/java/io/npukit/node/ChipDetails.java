package io.npukit.node;

import io.npukit.dcmi.Vnpu;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The last good answers to the queries beside health.
 *
 * @param inspected whether those that can change at any time have been made, answered or not
 */
record ChipDetails(
    boolean inspected,
    Optional<List<Vnpu>> vnpus,
    Optional<Processes> processes,
    boolean linkUp,
    Optional<Capacity> capacity,
    Optional<Addressing> addressing) {

  static final ChipDetails UNKNOWN =
      new ChipDetails(
          false, Optional.empty(), Optional.empty(), true, Optional.empty(), Optional.empty());

  record Processes(int count, Instant askedAt) {}

  int processCount() {
    return processes.map(Processes::count).orElse(0);
  }

  ChipDetails with(Input.Inspected answers) {
    return new ChipDetails(
        true,
        vnpus,
        answers
            .processes()
            .map(count -> new Processes(count, answers.startedAt()))
            .or(() -> processes),
        answers.linkUp().orElse(linkUp),
        capacity,
        addressing);
  }

  ChipDetails withVnpus(List<Vnpu> listed) {
    return new ChipDetails(
        inspected, Optional.of(List.copyOf(listed)), processes, linkUp, capacity, addressing);
  }

  ChipDetails with(Capacity measured) {
    return new ChipDetails(inspected, vnpus, processes, linkUp, Optional.of(measured), addressing);
  }

  ChipDetails with(Addressing answers) {
    Addressing known = addressing.map(old -> old.updatedBy(answers)).orElse(answers);
    return new ChipDetails(inspected, vnpus, processes, linkUp, capacity, Optional.of(known));
  }
}
