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
    Instant vnpusAskedAt,
    Optional<Processes> processes,
    boolean linkUp,
    Optional<Capacity> capacity,
    Optional<Addressing> addressing) {
  static final ChipDetails UNKNOWN =
      new ChipDetails(
          false,
          Optional.empty(),
          Instant.EPOCH,
          Optional.empty(),
          true,
          Optional.empty(),
          Optional.empty());

  record Processes(int count, Instant askedAt) {}

  int processCount() {
    return processes.map(Processes::count).orElse(0);
  }

  ChipDetails with(Input.Inspected answers) {
    return new ChipDetails(
        true,
        vnpus,
        vnpusAskedAt,
        answers
            .processes()
            .map(count -> new Processes(count, answers.startedAt()))
            .or(() -> processes),
        answers.linkUp().orElse(linkUp),
        capacity,
        addressing);
  }

  ChipDetails with(Input.VnpusListed listed) {
    return listed.startedAt().isBefore(vnpusAskedAt)
        ? this
        : new ChipDetails(
            inspected,
            Optional.of(List.copyOf(listed.vnpus())),
            listed.startedAt(),
            processes,
            linkUp,
            capacity,
            addressing);
  }

  /** Returns whether the two differ at most in when they were asked for. */
  boolean saysTheSameAs(ChipDetails other) {
    return inspected == other.inspected
        && linkUp == other.linkUp
        && processCount() == other.processCount()
        && vnpus.equals(other.vnpus)
        && capacity.equals(other.capacity)
        && addressing.equals(other.addressing);
  }

  ChipDetails with(Capacity measured) {
    return new ChipDetails(
        inspected, vnpus, vnpusAskedAt, processes, linkUp, Optional.of(measured), addressing);
  }

  ChipDetails with(Addressing answers) {
    Addressing known = addressing.map(old -> old.updatedBy(answers)).orElse(answers);
    return new ChipDetails(
        inspected, vnpus, vnpusAskedAt, processes, linkUp, capacity, Optional.of(known));
  }
}
