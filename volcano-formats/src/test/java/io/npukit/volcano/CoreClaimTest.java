package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.allocator.ChipSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoreClaimTest {
  @Test
  void aSliceIsAChipAndATemplate() throws FormatException {
    CoreClaim claim = CoreClaim.parse("12-vir04_3c_ndvpp");

    assertThat(claim).isEqualTo(new CoreClaim.Slice(12, "vir04_3c_ndvpp"));
    assertThat(claim.text()).isEqualTo("12-vir04_3c_ndvpp");
    assertThat(claim.chips()).containsExactly(12);
  }

  @Test
  void wholeChipsAreBareIdsInAnyOrder() throws FormatException {
    CoreClaim claim = CoreClaim.parse("10, 2,255");

    assertThat(claim).isEqualTo(new CoreClaim.Whole(ChipSet.of(2, 10, 255)));
    assertThat(claim.text()).isEqualTo("2,10,255");
    assertThat(CoreClaim.parse("0")).isEqualTo(new CoreClaim.Whole(ChipSet.of(0)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''              | it is empty
          0,0             | names chip 0 twice
          256             | not a whole number from 0 to 255
          -1              | not a whole number from 0 to 255
          Ascend310P-0    | a chip is "Ascend310P"
          0-vir02,1-vir02 | a chip is "0-vir02"
          0-              | "" is not the name of a template
          0-2c            | "2c" is not the name of a template
          0-vir02-1       | is not the name of a template
          """)
  void aMalformedClaimIsRefusedWithItsCauseAndTheRightForm(String text, String cause) {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> CoreClaim.parse(text))
        .withMessageContainingAll("huawei.com/npu-core", cause, "0-vir02 or 0,1");
  }

  @Test
  void noClaimCanBeMadeThatCouldNotBeRead() {
    assertThatIllegalArgumentException().isThrownBy(() -> new CoreClaim.Slice(256, "vir02"));
    assertThatIllegalArgumentException().isThrownBy(() -> new CoreClaim.Slice(0, "vir02,1"));
    assertThatIllegalArgumentException().isThrownBy(() -> new CoreClaim.Whole(ChipSet.of()));
  }
}
