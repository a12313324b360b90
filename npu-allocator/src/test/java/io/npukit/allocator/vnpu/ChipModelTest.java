package io.npukit.allocator.vnpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChipModelTest {
  @ParameterizedTest
  @CsvSource({
    "310P3, 8, 0, vir01 vir02 vir02_1c vir04 vir04_3c vir04_3c_ndvpp vir04_4c_dvpp",
    "910ProB, 30, 32768, vir02 vir04 vir08 vir16",
    "910B, 30, 32768, vir02 vir04 vir08 vir16",
    "910B1, 25, 65536, vir06_1c_16g vir12_3c_32g",
    "910B2C, 24, 65536, vir06_1c_16g vir12_3c_32g",
    "910B3, 20, 65536, vir05_1c_16g vir10_3c_32g",
    "A2G3, 20, 65536, vir05_1c_16g vir10_3c_32g",
    "910B4, 20, 32768, vir05_1c_8g vir10_3c_16g vir10_3c_16g_nm vir10_4c_16g_m",
    "Ascend910, 24, 65536, vir06_1c_16g vir12_3c_32g",
    "Ascend910, 20, 57344, vir05_1c_16g vir10_3c_32g"
  })
  void eachChipHasTheDriversTemplates(String name, int cores, int megabytes, String templates) {
    ChipModel model = ChipModel.of(name, cores, OptionalInt.of(megabytes)).orElseThrow();

    assertThat(model.cores()).isEqualTo(cores);
    assertThat(model.templates()).isEqualTo(Models.templates(templates));
  }

  @Test
  void aVariantWithMoreMemoryDoesNotInheritTheTableOfItsPrefix() {
    assertThat(ChipModel.of("910B4-1", 20, OptionalInt.of(65536))).hasValue(Models.B3);
    assertThat(ChipModel.of("910B4-1", 20, OptionalInt.empty())).hasValue(Models.B3);
    assertThat(Models.B3).isNotEqualTo(Models.B4);
  }

  @Test
  void theDriversMemoryGoesBeforeTheName() {
    assertThat(ChipModel.of("910B4", 20, OptionalInt.of(65536))).hasValue(Models.B3);
  }

  @ParameterizedTest
  @CsvSource({
    "910B4-2, 20, 32768",
    "910B9, 20, 65536",
    "310P9, 8, 0",
    "310, 2, 0",
    "310B4, 1, 0",
    "310P3, 10, 0",
    "910A, 20, 32768",
    "910B3, 22, 65536",
    "910B2, 24, 32768",
    "910B3, 20, 57343",
    "910B3, 20, 65537",
    "910B3, 20, 0"
  })
  void anUnknownNameOrSizeHasNoModel(String name, int cores, int megabytes) {
    assertThat(ChipModel.of(name, cores, OptionalInt.of(megabytes))).isEmpty();
  }

  @Test
  void theMemoryOfAnA3IsNeverGuessed() {
    assertThat(ChipModel.of("Ascend910", 20, OptionalInt.empty())).isEmpty();
  }

  @Test
  void theSmallTemplatesOfTheFirst910TakeOneAiCpu() {
    assertThat(Models.FIRST_910.templates())
        .map(Models.FIRST_910::aiCpusOf)
        .containsExactly(1, 1, 3, 7);
  }

  @ParameterizedTest
  @CsvSource({
    "310P3, 8, 1, high, yes, vir01",
    "310P3, 8, 2, low, null, vir02_1c",
    "310P3, 8, 2, high, no, vir02",
    "310P3, 8, 4, low, null, vir04_3c",
    "310P3, 8, 4, high, null, vir04",
    "310P3, 8, 4, medium, null, vir04_3c",
    "310P3, 8, 4, low, yes, vir04_4c_dvpp",
    "310P3, 8, 4, high, no, vir04_3c_ndvpp",
    "910B2, 24, 6, high, null, vir06_1c_16g",
    "910B2, 24, 12, low, yes, vir12_3c_32g",
    "910B3, 20, 5, low, null, vir05_1c_16g",
    "910B3, 20, 10, low, no, vir10_3c_32g",
    "910B4, 20, 5, low, yes, vir05_1c_8g",
    "910B4, 20, 10, high, null, vir10_3c_16g",
    "910B4, 20, 10, low, yes, vir10_4c_16g_m",
    "910B4, 20, 10, low, no, vir10_3c_16g_nm"
  })
  void labelsChooseTheTemplateAsInTheVendorsScheduler(
      String chip, int chipCores, int cores, String level, String dvpp, String template) {
    SliceRequest request =
        SliceRequest.fromLabels(cores, Map.of("vnpu-level", level, "vnpu-dvpp", dvpp))
            .orElseThrow();

    assertThat(Models.of(chip, chipCores).templateFor(request)).hasValue(Models.template(template));
  }

  @Test
  void absentLabelsAreTheDefaultAndABadDvppLabelIsNoRequest() {
    assertThat(SliceRequest.fromLabels(2, Map.of())).hasValue(SliceRequest.of(2));
    assertThat(SliceRequest.fromLabels(2, Map.of("vnpu-dvpp", "true"))).isEmpty();
    assertThatIllegalArgumentException().isThrownBy(() -> SliceRequest.of(0));
  }
}
