package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.allocator.vnpu.Template;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VnpuNameTest {
  @Test
  void aDynamicVnpuHasAGroupAndAStaticOneHasNone() {
    assertThat(VnpuName.parse("Ascend310P-2c-100-0_1"))
        .hasValue(new VnpuName("Ascend310P", "2c", 100, 0, OptionalInt.of(1)));
    assertThat(VnpuName.parse("Ascend910-10c.4cpu.16g.dvpp-340-15"))
        .hasValue(new VnpuName("Ascend910", "10c.4cpu.16g.dvpp", 340, 15, OptionalInt.empty()));
  }

  @Test
  void theDriversMarkForAnyGroupIsNoGroup() {
    assertThat(VnpuName.parse("Ascend910-2c-100-0_4294967295").map(VnpuName::text))
        .hasValue("Ascend910-2c-100-0");
  }

  @Test
  void everyTemplateSurvivesItsNameAndItsClaim() throws FormatException {
    Random random = new Random(6);
    for (Template template : Template.all()) {
      int chip = random.nextInt(256);
      VnpuName name =
          new VnpuName(
              "Ascend310P",
              template.suffix(),
              100 + random.nextInt(1024),
              chip,
              OptionalInt.of(random.nextInt(4)));
      CoreClaim claim = new CoreClaim.Slice(chip, template.name());

      assertThat(VnpuName.parse(name.text())).hasValue(name);
      assertThat(CoreClaim.parse(claim.text())).isEqualTo(claim);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Ascend310P-0",
        "Ascend310P-0-99",
        "npu-core-3",
        "Ascend310P-2c-100",
        "Ascend310P-2c-100-256",
        "Ascend310P-2c-2147483648-0",
        "Ascend310P-2c-100-0_",
        "Ascend310P-2c-100-0,Ascend310P-2c-101-0",
        "-2c-100-0"
      })
  void otherTextIsNoVnpu(String text) {
    assertThat(VnpuName.parse(text)).isEmpty();
  }

  @Test
  void noNameCanBeMadeThatCouldNotBeRead() {
    OptionalInt none = OptionalInt.empty();

    assertThatIllegalArgumentException().isThrownBy(() -> new VnpuName("A", "vir02", 100, 0, none));
    assertThatIllegalArgumentException().isThrownBy(() -> new VnpuName("", "2c", 100, 0, none));
    assertThatIllegalArgumentException().isThrownBy(() -> new VnpuName("A", "2c", -1, 0, none));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new VnpuName("A", "2c", 100, 0, OptionalInt.of(-1)));
  }
}
