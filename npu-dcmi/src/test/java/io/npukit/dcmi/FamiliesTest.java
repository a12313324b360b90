package io.npukit.dcmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FamiliesTest {
  @ParameterizedTest
  @CsvSource({
    "310, 0x03, ASCEND_310", "310B4, 0x42, ASCEND_310B", "310P3, 0x64, ASCEND_310P",
    "I2, 0x97, ASCEND_310P", "910A, 0x02, ASCEND_910", "910B, 0x21, ASCEND_910",
    "910ProB, 0x28, ASCEND_910", "910B4, 0x28, ASCEND_A2", "910B4-1, 0x38, ASCEND_A2",
    "A2G3, 0x30, ASCEND_A2", "Ascend910, 0xB1, ASCEND_A3", "910C1, , ASCEND_A3",
    "Ascend910, , ", "Ascend950PR, 0xB1, ", "990X, 0x7F, "
  })
  void withoutPciTheNameAndBoardDecide(String name, Integer board, Family family) {
    assertThat(Families.classify(Optional.empty(), Optional.ofNullable(board), name))
        .isEqualTo(Optional.ofNullable(family));
  }

  @ParameterizedTest
  @CsvSource({
    "0x19E5, 0xD803, ASCEND_A3",
    "0x19E5, 0xD806, ",
    "0x1234, 0xD802, ASCEND_A2",
    "0, 0, ASCEND_910"
  })
  void aPciDeviceIdOverrulesTheName(int vendor, int device, Family family) {
    Optional<Binding.Pci> pci = Optional.of(new Binding.Pci(vendor, device, "0000:01:00.0"));

    assertThat(Families.classify(pci, Optional.of(2), "910A"))
        .isEqualTo(Optional.ofNullable(family));
  }
}
