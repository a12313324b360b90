package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.allocator.ChipSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceTypeTest {
  private final DeviceType type = new DeviceType("Ascend310");

  @Test
  void namesAreSortedAsStrings() {
    assertThat(type.join(ChipSet.of(0, 2, 10))).isEqualTo("Ascend310-0,Ascend310-10,Ascend310-2");
  }

  @Test
  void emptyTextIsTheEmptySet() throws FormatException {
    assertThat(type.parse("")).isEmpty();
    assertThat(type.parse(" \n")).isEmpty();
    assertThat(type.join(ChipSet.of())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Ascend310-255,Ascend310-0",
        " Ascend310-0 ,\tAscend310-255,\r\n",
        "Ascend310-0\nAscend310-255",
        "\uFEFFascend310-0,\u00A0ASCEND310-255"
      })
  void aListMayBeTypedLoosely(String list) throws FormatException {
    assertThat(type.parse(list)).containsExactly(0, 255);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Ascend310P-0",
        "Ascend910-0",
        "0",
        "Ascend310",
        "Ascend310-",
        "Ascend310--1",
        "Ascend310-+1",
        "Ascend310-01",
        "Ascend310-256",
        "Ascend310-٣",
        "Ascend310-2c-100-0"
      })
  void otherTypesAndMalformedNamesAreRefused(String name) {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> type.parse("Ascend310-4," + name))
        .withMessageContaining("is not the name of an Ascend310 chip")
        .withMessageContaining("as in Ascend310-0,Ascend310-1");
  }

  @Test
  void aChipMayNotBeNamedTwice() {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> type.parse("Ascend310-4,ascend310-4"))
        .withMessageContaining("Ascend310-4 twice");
  }

  @Test
  void aResourceIsNoTypeAndAChipIdHasBounds() {
    assertThatIllegalArgumentException().isThrownBy(() -> new DeviceType("huawei.com/Ascend910"));
    assertThatIllegalArgumentException().isThrownBy(() -> type.chipName(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> type.chipName(256));
  }
}
