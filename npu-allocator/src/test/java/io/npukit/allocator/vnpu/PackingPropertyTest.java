package io.npukit.allocator.vnpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.vnpu.SliceRequest.Level;
import io.npukit.allocator.vnpu.Template.Media;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random arrivals and departures on three chips, against sums that are worked out apart. */
class PackingPropertyTest {
  private static final int STEPS = 2000;

  @ParameterizedTest(name = "{0}, seed {4}")
  @CsvSource({
    "310P3, 8, 7, 0, 1",
    "310P3, 8, 7, 0, 2",
    "910ProB, 30, 14, 0, 3",
    "910B2, 24, 6, 64, 4",
    "910B4-1, 20, 6, 64, 5",
    "910B4, 20, 6, 32, 6"
  })
  void noChipIsEverOverCapacityAndARefusalTellsTheTruth(
      String name, int cores, int cpus, int gigabytes, int seed) {
    ChipModel model = Models.of(name, cores);
    Random random = new Random(seed);
    List<SplitChip> chips = new ArrayList<>();
    for (int id = 0; id < 3; id++) {
      chips.add(SplitChip.of(id, model, List.of()));
    }
    int refusals = 0;
    for (int step = 0; step < STEPS; step++) {
      SliceRequest request =
          new SliceRequest(
              any(model.templates(), random).cores(),
              any(List.of(Level.values()), random),
              any(List.of(Media.values()), random));
      Packing.Outcome outcome = Packing.place(chips, request);
      if (outcome instanceof Packing.Slot slot) {
        assertThat(slot.template().cores()).isEqualTo(request.cores());
        chips.set(slot.chip(), chips.get(slot.chip()).with(slot.template()));
        assertWithin(chips.get(slot.chip()), cores, cpus, gigabytes);
      } else if (outcome instanceof Packing.Refused refused) {
        refusals++;
        assertExactSizes(chips, request, refused);
      }
      SplitChip chip = any(chips, random);
      if (!chip.carved().isEmpty() && random.nextInt(3) > 0) {
        chips.set(chip.id(), chip.without(any(chip.carved(), random)));
      }
    }

    assertThat(refusals).isBetween(STEPS / 10, STEPS * 9 / 10);
  }

  private static void assertWithin(SplitChip chip, int cores, int cpus, int gigabytes) {
    List<Template> carved = chip.carved();
    assertThat(carved.stream().mapToInt(Template::cores).sum()).isLessThanOrEqualTo(cores);
    assertThat(carved.stream().mapToInt(chip.model()::aiCpusOf).sum()).isLessThanOrEqualTo(cpus);
    assertThat(carved.stream().mapToInt(it -> it.memoryGigabytes().orElse(0)).sum())
        .isLessThanOrEqualTo(gigabytes);
    if (carved.stream().anyMatch(it -> it.media() == Media.ALL)) {
      assertThat(carved).filteredOn(it -> it.media() != Media.NONE).hasSize(1);
    }
  }

  private static void assertExactSizes(
      List<SplitChip> chips, SliceRequest request, Packing.Refused refused) {
    List<Integer> placeable = new ArrayList<>();
    for (int cores = 1; cores <= 16; cores++) {
      SliceRequest other = new SliceRequest(cores, request.level(), request.media());
      if (Packing.place(chips, other) instanceof Packing.Slot) {
        placeable.add(cores);
      }
    }
    assertThat(refused.fittingCores()).isEqualTo(placeable);
  }

  private static <T> T any(List<T> items, Random random) {
    return items.get(random.nextInt(items.size()));
  }
}
