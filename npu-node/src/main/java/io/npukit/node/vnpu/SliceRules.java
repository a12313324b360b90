package io.npukit.node.vnpu;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Vnpu;
import io.npukit.node.ledger.Idleness;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.PodFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Decides what becomes of the vNPUs of one chip.
 *
 * @param present the vNPUs that the driver has just listed
 * @param processes how many processes it has just counted on the chip, if it could
 */
public record SliceRules(
    PhysicalId chip,
    List<Vnpu> present,
    Optional<Integer> processes,
    Slices slices,
    Occupancy occupancy,
    Idleness idleness,
    Instant now) {

  /** A new vNPU is spared this long, whatever the sources say. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  /** A creation that timed out may still happen, so its record is kept this long. */
  private static final Duration LATE_CREATION = Duration.ofMinutes(5);

  /** What to do with one slice. */
  public record Step(Action action, Slice slice) {}

  /** The things that can be done. */
  public enum Action {
    /** Record the slice as it is given. */
    RECORD,
    /** Drop its record, and leave the driver alone. */
    FORGET,
    /** Have the driver destroy it. */
    DESTROY,
    /** Have the driver make it again: its pod lives, and the kubelet will ask for this ID. */
    RESTORE
  }

  /** Returns what is due. Destructions come before restorations, which may need their room. */
  public List<Step> steps() {
    List<Step> steps = new ArrayList<>(adoptions());
    slices.on(chip).forEach(slice -> step(slice).ifPresent(steps::add));
    steps.sort((first, second) -> first.action().compareTo(second.action()));
    return steps;
  }

  /** Returns whether the slice's pod may still need it. */
  public static boolean isAssigned(Slice slice, Occupancy occupancy) {
    return !occupancy.ledger().of(slice.podUid()).isEmpty()
        || occupancy.pods().orElse(List.of()).stream()
            .anyMatch(pod -> pod.uid().equals(slice.podUid()) && pod.isLive());
  }

  private Optional<Step> step(Slice slice) {
    Optional<Vnpu> found = present.stream().filter(it -> it.id().equals(slice.id())).findFirst();
    if (found.isPresent() && !slice.is(found.get())) {
      // While the pod lives it names this ID, and without our record it would adopt the stranger.
      boolean over = occupancy.pods().isPresent() && !isAssigned(slice, occupancy);
      return over ? Optional.of(new Step(Action.FORGET, slice)) : Optional.empty();
    }
    if (found.isPresent() && !slice.equals(slice.madeAs(found.get()))) {
      return Optional.of(new Step(Action.RECORD, slice.madeAs(found.get())));
    }
    if (isAssigned(slice, occupancy)) {
      return found.isEmpty() ? Optional.of(new Step(Action.RESTORE, slice)) : Optional.empty();
    }
    if (found.isEmpty()) {
      boolean settled =
          occupancy.pods().isPresent() && (slice.made() || isOlder(slice, LATE_CREATION));
      return settled ? Optional.of(new Step(Action.FORGET, slice)) : Optional.empty();
    }
    return isIdle(slice, found.get())
        ? Optional.of(new Step(Action.DESTROY, slice))
        : Optional.empty();
  }

  /** The driver counts processes by chip. Any that no other vNPU explains may be on this one. */
  private boolean isIdle(Slice slice, Vnpu vnpu) {
    boolean othersInUse = present.stream().anyMatch(other -> !other.equals(vnpu) && mayRun(other));
    return isOlder(slice, GRACE)
        && idleness.objection(slice.podUid(), slice.pod()).isEmpty()
        && !vnpu.usedByContainer()
        && processes.filter(count -> count == 0 || othersInUse).isPresent();
  }

  private boolean mayRun(Vnpu vnpu) {
    return vnpu.usedByContainer()
        || slices.on(chip).stream().noneMatch(it -> it.is(vnpu) && !isAssigned(it, occupancy));
  }

  private boolean isOlder(Slice slice, Duration age) {
    return !now.isBefore(slices.recordedAt().getOrDefault(slice.id(), now).plus(age));
  }

  private List<Step> adoptions() {
    List<Step> steps = new ArrayList<>();
    Slices known = slices;
    for (PodFacts pod : occupancy.pods().orElse(List.of())) {
      for (Vnpu vnpu : present) {
        if (mayAdopt(pod, vnpu, chip, known, occupancy)) {
          Slice slice =
              new Slice(
                  vnpu.id(), chip, vnpu.template(), vnpu.group(), pod.uid(), pod.name(), true);
          known = known.with(slice, now);
          steps.add(new Step(Action.RECORD, slice));
        }
      }
    }
    return steps;
  }

  /**
   * Returns whether a pod that another plugin served names this vNPU, which is not ours yet.
   * Annotations can be copied, so the pod must have started: by then, one that we served has a
   * slice on record, or whole chips.
   */
  public static boolean mayAdopt(
      PodFacts pod, Vnpu vnpu, PhysicalId chip, Slices slices, Occupancy occupancy) {
    if (pod.stage() != PodFacts.Stage.STARTED
        || !pod.vnpus().contains(vnpu.id())
        || slices.recordedAt().containsKey(vnpu.id())
        || slices.ofPod(pod.uid()).isPresent()) {
      return false;
    }
    Ledger own = occupancy.ledger().of(pod.uid());
    int held = Collections.frequency(own.pairs().values(), chip);
    return own.isEmpty()
        || (held > 0 && held < Collections.frequency(occupancy.aliases().pairs().values(), chip));
  }
}
