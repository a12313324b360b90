package io.npukit.allocator.vnpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitChipTest {
  @ParameterizedTest
  @CsvSource({
    "310P3, 8, '', vir08, TEMPLATE",
    "910B2, 24, '', vir03_1c_8g, TEMPLATE",
    "310P3, 8, vir04_3c vir02_1c vir01, vir02_1c, CORES",
    "910ProB, 30, vir16, vir16, CORES",
    "310P3, 8, vir04, vir04, AI_CPUS",
    "310P3, 8, vir01 vir01 vir01 vir01 vir01 vir01 vir01, vir01, AI_CPUS",
    "910B4, 20, vir10_4c_16g_m, vir10_3c_16g_nm, AI_CPUS",
    "910B4, 20, vir10_3c_32g, vir05_1c_8g, MEMORY",
    "310P3, 8, vir04_4c_dvpp, vir01, MEDIA",
    "310P3, 8, vir01, vir04_4c_dvpp, MEDIA",
    "910B4, 20, vir05_1c_8g, vir10_4c_16g_m, MEDIA",
    "310P3, 8, vir01 vir01 vir01, vir04_3c, GROUPS",
    "310P3, 8, vir01 vir01 vir01 vir01, vir02_1c, GROUPS"
  })
  void eachRuleRefuses(String name, int cores, String carved, String next, Shortage shortage) {
    SplitChip chip = Models.chip(0, Models.of(name, cores), carved);

    assertThat(chip.shortage(Models.template(next))).hasValue(shortage);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> chip.with(Models.template(next)))
        .withMessageContaining(shortage.words());
  }

  @ParameterizedTest
  @CsvSource({
    "310P3, 8, vir04 vir04_3c",
    "310P3, 8, vir04_4c_dvpp vir04_3c_ndvpp",
    "310P3, 8, vir04_3c_ndvpp vir04_4c_dvpp",
    "310P3, 8, vir02 vir02 vir02 vir02_1c",
    "310P3, 8, vir01 vir01 vir04_3c vir02",
    "310P3, 8, vir02_1c vir01 vir01 vir01 vir01 vir01 vir01",
    "910A, 32, vir16 vir08 vir04 vir02 vir02",
    "910B2, 24, vir12_3c_32g vir06_1c_16g vir06_1c_16g",
    "910B3, 20, vir10_3c_32g vir10_3c_32g",
    "910B4, 20, vir05_1c_8g vir05_1c_8g vir10_3c_16g_nm"
  })
  void aChipCanBeFilledToItsLastCore(String name, int cores, String order) {
    SplitChip chip = Models.chip(0, Models.of(name, cores), "");
    for (Template template : Models.templates(order)) {
      chip = chip.with(template);
    }

    assertThat(chip.freeCores()).isZero();
  }

  @Test
  void vnpusThatAreKnownToShareAGroupLeaveRoom() {
    assertThat(singleCoresIn(0, 0, 1).fits(Models.template("vir04_3c"))).isTrue();
    assertThat(singleCoresIn(0, 1, 2).fits(Models.template("vir04_3c"))).isFalse();
    assertThat(singleCoresIn(0, 0, 1, 2).fits(Models.template("vir02"))).isTrue();
    assertThat(singleCoresIn(0, 1, 2, 3).fits(Models.template("vir02"))).isFalse();
  }

  @Test
  void aReleaseDoesNotGuessWhichGroupItFreed() {
    SplitChip chip = singleCoresIn(0, 0, 1, 2).without(Models.template("vir01"));

    assertThat(chip).isEqualTo(Models.chip(0, Models.INFERENCE, "vir01 vir01 vir01"));
  }

  @Test
  void whatIsNotThereCannotBeReleased() {
    SplitChip chip = Models.chip(3, Models.INFERENCE, "vir02");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> chip.without(Models.template("vir02_1c")))
        .withMessage("Cannot release vir02_1c from chip 3, which has [vir02].");
  }

  @Test
  void anOverbookedChipIsFull() {
    SplitChip chip = Models.chip(0, Models.INFERENCE, "vir04 vir04 vir04");

    assertThat(chip.freeCores()).isZero();
    assertThat(Models.INFERENCE.templates()).noneMatch(chip::fits);
  }

  private static SplitChip singleCoresIn(int... groups) {
    List<SplitChip.Vnpu> vnpus = new ArrayList<>();
    for (int group : groups) {
      vnpus.add(new SplitChip.Vnpu(Models.template("vir01"), OptionalInt.of(group)));
    }
    return new SplitChip(0, Models.INFERENCE, vnpus);
  }
}
