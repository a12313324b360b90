package io.npukit.allocator.vnpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.allocator.vnpu.Packing.Refused;
import io.npukit.allocator.vnpu.Packing.Slot;
import io.npukit.allocator.vnpu.SliceRequest.Level;
import io.npukit.allocator.vnpu.Template.Media;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackingTest {
  private static final SliceRequest HIGH_4 = new SliceRequest(4, Level.HIGH, Media.SHARE);

  @Test
  void theFullestChipThatFitsWins() {
    assertThat(Packing.place(chips("", "vir02", "vir04_3c vir02 vir01", "vir04"), 2))
        .hasValue(slot(3, "vir02_1c"));
  }

  @Test
  void fewerFreeAiCpusAndThenTheLowerIdBreakATie() {
    List<SplitChip> chips = chips("vir02_1c", "vir02", "vir02");

    assertThat(Packing.place(List.of(chips.get(2), chips.get(1), chips.get(0)), 1))
        .hasValue(slot(1, "vir01"));
  }

  @Test
  void aHighRequestIsDowngradedOnlyIfNoChipTakesIt() {
    assertThat(Packing.place(chips("vir04", ""), HIGH_4)).isEqualTo(slot(1, "vir04"));
    assertThat(Packing.place(chips("vir04"), HIGH_4)).isEqualTo(slot(0, "vir04_3c"));
    assertThat(Packing.place(chips("vir04 vir02"), new SliceRequest(2, Level.HIGH, Media.SHARE)))
        .isEqualTo(slot(0, "vir02_1c"));
  }

  @Test
  void aDowngradeNeverTakesAwayTheMediaEngines() {
    assertThat(Packing.place(chips("vir04"), new SliceRequest(4, Level.HIGH, Media.ALL)))
        .isInstanceOf(Refused.class);
  }

  @Test
  void aRefusalSaysWhatEachChipLacksAndWhatWouldFit() {
    assertThat(Packing.place(chips("vir04 vir02", "vir01 vir01 vir01"), HIGH_4))
        .isEqualTo(
            new Refused(
                Map.of(0, Shortage.CORES, 1, Shortage.GROUPS),
                List.of(1, 2),
                "Cannot place a 4-core vNPU: chip 0 has too few free AI cores; chip 1 has too few"
                    + " free resource groups. Sizes that fit now: [1, 2]."));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8, 16})
  void aSizeWithoutATemplateIsNotRoundedUp(int cores) {
    assertThat(Packing.place(chips(""), cores)).isEmpty();
    assertThat(Packing.place(chips(""), SliceRequest.of(cores)))
        .isInstanceOfSatisfying(
            Refused.class,
            refused -> assertThat(refused.shortages()).isEqualTo(Map.of(0, Shortage.TEMPLATE)));
  }

  @Test
  void noChipsIsARefusalAndOneChipTwiceIsAMistake() {
    SplitChip chip = chips("").get(0);

    assertThat(Packing.place(List.of(), HIGH_4))
        .isEqualTo(
            new Refused(
                Map.of(),
                List.of(),
                "Cannot place a 4-core vNPU: there is no chip to split. No size fits now."));
    assertThatIllegalArgumentException().isThrownBy(() -> Packing.place(List.of(chip, chip), 1));
  }

  private static List<SplitChip> chips(String... carved) {
    List<SplitChip> chips = new ArrayList<>();
    for (String templates : carved) {
      chips.add(Models.chip(chips.size(), Models.INFERENCE, templates));
    }
    return chips;
  }

  private static Slot slot(int chip, String template) {
    return new Slot(chip, Models.template(template));
  }
}
