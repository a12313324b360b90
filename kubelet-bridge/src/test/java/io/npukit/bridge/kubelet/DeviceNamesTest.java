package io.npukit.bridge.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Token;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceNamesTest {
  private final DeviceNames names = DeviceNames.standard(DeviceNames.Form.CHIPS, "Ascend310");

  @ParameterizedTest
  @ValueSource(ints = {0, 10, 255})
  void anIdNamesThePhysicalId(int id) {
    assertThat(names.parse("Ascend310-" + id)).contains(new Token(new PhysicalId(id)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "3",
        "Ascend310-",
        "Ascend310-03",
        "Ascend310-+3",
        "Ascend310--3",
        "Ascend310-256",
        "Ascend310-٣",
        "ascend310-3",
        "Ascend310P-3",
        "Ascend310-3-00",
        "Ascend310-3-100",
        "Ascend310-3-0-0",
        "Ascend310-99999999999"
      })
  void noChipGoesByASecondName(String id) {
    assertThat(names.parse(id)).isEmpty();
  }
}
