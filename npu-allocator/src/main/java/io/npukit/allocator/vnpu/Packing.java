package io.npukit.allocator.vnpu;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * Chooses the chip and the template for one vNPU. Pass the healthy chips of one node, without those
 * that a pod holds whole.
 */
public final class Packing {
  private static final Comparator<SplitChip> FULLEST_FIRST =
      Comparator.comparingInt(SplitChip::freeCores)
          .thenComparingInt(SplitChip::freeAiCpus)
          .thenComparingInt(SplitChip::id);

  private Packing() {}

  /** A {@link Slot}, or the reason why there is none. */
  public sealed interface Outcome {}

  /**
   * Where a vNPU goes.
   *
   * @param chip the physical ID
   * @param template what to cut from it
   */
  public record Slot(int chip, Template template) implements Outcome {}

  /**
   * No chip can take the vNPU.
   *
   * @param shortages what each chip lacks, by physical ID
   * @param fittingCores the sizes that would fit now with the same labels, in ascending order
   * @param message all that, for a person
   */
  public record Refused(
      Map<Integer, Shortage> shortages, List<Integer> fittingCores, String message)
      implements Outcome {
    /** Copies the collections. */
    public Refused {
      shortages = Collections.unmodifiableMap(new TreeMap<>(shortages));
      fittingCores = List.copyOf(fittingCores);
    }
  }

  /**
   * Places a vNPU for a pod without labels, as {@link #place(List, SliceRequest)} does.
   *
   * @throws IllegalArgumentException if there are no cores, or two chips have one ID
   */
  public static Optional<Slot> place(List<SplitChip> chips, int cores) {
    checkIds(chips);
    return fullest(chips, SliceRequest.of(cores));
  }

  /**
   * Takes the chip that fits and has the fewest free cores, then the fewest free AI CPUs, then the
   * lowest ID. A request at the high level that fits no chip is tried at the low one; the slot's
   * template then differs from {@link ChipModel#templateFor}.
   *
   * @throws IllegalArgumentException if two chips have one ID
   */
  public static Outcome place(List<SplitChip> chips, SliceRequest request) {
    checkIds(chips);
    SliceRequest low = low(request.cores(), request);
    Optional<Slot> slot = fullest(chips, request).or(() -> fullest(chips, low));
    return slot.isPresent() ? slot.get() : refuse(chips, low);
  }

  private static Optional<Slot> fullest(List<SplitChip> chips, SliceRequest request) {
    return chips.stream()
        .sorted(FULLEST_FIRST)
        .flatMap(chip -> slotOn(chip, request).stream())
        .findFirst();
  }

  private static Optional<Slot> slotOn(SplitChip chip, SliceRequest request) {
    return chip.model()
        .templateFor(request)
        .filter(chip::fits)
        .map(template -> new Slot(chip.id(), template));
  }

  private static Refused refuse(List<SplitChip> chips, SliceRequest request) {
    Map<Integer, Shortage> shortages = new TreeMap<>();
    for (SplitChip chip : chips) {
      Optional<Template> template = chip.model().templateFor(request);
      shortages.put(chip.id(), template.flatMap(chip::shortage).orElse(Shortage.TEMPLATE));
    }
    List<Integer> fitting =
        chips.stream()
            .flatMap(chip -> chip.model().templates().stream())
            .map(Template::cores)
            .distinct()
            .sorted()
            .filter(cores -> fullest(chips, low(cores, request)).isPresent())
            .toList();
    StringJoiner causes = new StringJoiner("; ").setEmptyValue("there is no chip to split");
    shortages.forEach((id, shortage) -> causes.add("chip " + id + " " + shortage.words()));
    String message =
        "Cannot place a %s-core vNPU: %s. %s"
            .formatted(
                request.cores(),
                causes,
                fitting.isEmpty() ? "No size fits now." : "Sizes that fit now: " + fitting + ".");
    return new Refused(shortages, fitting, message);
  }

  private static SliceRequest low(int cores, SliceRequest request) {
    return new SliceRequest(cores, SliceRequest.Level.LOW, request.media());
  }

  private static void checkIds(List<SplitChip> chips) {
    List<Integer> ids = chips.stream().map(SplitChip::id).toList();
    if (ids.stream().distinct().count() < ids.size()) {
      throw new IllegalArgumentException("Pass each chip of one node once, got the IDs " + ids);
    }
  }
}
