package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.failed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @ParameterizedTest
  @CsvSource({
    "80e01801, 80E01801",
    "' 0X80E01801 ', 80E01801",
    "1f, 0000001F",
    "200001002, 200001002"
  })
  void aFaultCodeIsReadInAnySpellingAndPrintedInOne(String text, String printed) {
    assertThat(FaultCode.parse(text)).hasToString(printed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "0x", "-1", "+1", "80G0", "FFFFFFFFFFFFFFFF", "10000000000000000", "１"})
  void anythingElseIsNoFaultCode(String text) {
    assertThatThrownBy(() -> FaultCode.parse(text)).hasMessageContaining("\"" + text + "\"");
  }

  @Test
  void idsCheckTheirRange() {
    assertThat(new PhysicalId(255)).isGreaterThan(new PhysicalId(0));
    assertThatThrownBy(() -> new PhysicalId(256)).hasMessageContaining("0 to 255");
    assertThatThrownBy(() -> new LogicId(-1)).hasMessageContaining("0 to 255");
    assertThatThrownBy(() -> new CardId(-1)).hasMessageContaining("0 or more");
  }

  @ParameterizedTest
  @CsvSource({
    "-8012, true, false",
    "-8008, true, false",
    "-8002, false, true",
    "-8005, false, false"
  })
  void aLostChipAndAMissingPrivilegeAreToldApart(int code, boolean lost, boolean notPermitted) {
    assertThat(new ReturnCode(code).isChipLost()).isEqualTo(lost);
    assertThat(new ReturnCode(code).isNotPermitted()).isEqualTo(notPermitted);
  }

  @Test
  void mappingPassesOnEveryOutcomeThatIsNoValue() {
    List<Reading<String>> outcomes =
        List.of(new Reading.Unsupported<>("f"), failed("f", 7), new Reading.Stalled<>("f"));

    for (Reading<String> outcome : outcomes) {
      assertThat(outcome.map(String::length)).isEqualTo(outcome);
      assertThat(outcome.toOptional()).isEmpty();
    }
    assertThat(new Reading.Value<>("four").map(String::length).toOptional()).contains(4);
  }
}
