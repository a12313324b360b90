package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import org.junit.jupiter.api.Test;

class ResetInfoTest {
  static final String JSON =
      """
      {"ThirdPartyResetDevs":[{"CardId":2,"DeviceId":1,"AssociatedCardId":3,"PhyID":5,"LogicID":4}],\
      "ManualResetDevs":[{"CardId":7,"DeviceId":0,"AssociatedCardId":-1,"PhyID":7,"LogicID":6}]}\
      """;

  @Test
  void theFieldsHaveTheVendorsNamesAndOrder() throws FormatException {
    ResetInfo info =
        new ResetInfo(
            List.of(new ResetInfo.Device(2, 1, 3, 5, 4)),
            List.of(new ResetInfo.Device(7, 0, -1, 7, 6)));

    assertThat(info.toJson()).isEqualTo(JSON);
    assertThat(ResetInfo.parse(JSON)).isEqualTo(info);
  }

  @Test
  void aNullOrAbsentListIsEmptyAndIsWrittenSo() throws FormatException {
    assertThat(ResetInfo.parse("{\"ThirdPartyResetDevs\":null}").toJson())
        .isEqualTo("{\"ThirdPartyResetDevs\":[],\"ManualResetDevs\":[]}");
  }

  @Test
  void aChipWithoutItsIdIsNotTakenForChipZero() {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> ResetInfo.parse(JSON.replace("\"PhyID\":7,", "")))
        .withMessageContainingAll("ManualResetDevs has no field PhyID", "Delete it");
  }
}
