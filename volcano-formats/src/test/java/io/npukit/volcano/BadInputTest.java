package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every JSON reader does with text that is not what it expects. */
class BadInputTest {
  private static final int KIB = 1024;

  interface Parser {
    Object parse(String text) throws FormatException;
  }

  record Reader(String name, int limit, String good, Parser parser) {
    @Override
    public String toString() {
      return name;
    }
  }

  static List<Reader> readers() throws FormatException {
    PodConfiguration pod = PodConfiguration.parse(Recorded.CONFIGURATION);
    String faults =
        DeviceInfo.parse(Recorded.INFERENCE_FAULT).deviceList().get("huawei.com/Ascend310P-Fault");
    return List.of(
        new Reader("device info", KIB * KIB, Recorded.NETWORK_FAULT, DeviceInfo::parseUnverified),
        new Reader(
            "faults",
            KIB * KIB,
            faults,
            text -> FaultList.read(new DeviceType("Ascend310P"), text)),
        new Reader("configuration", 256 * KIB, Recorded.CONFIGURATION, PodConfiguration::parse),
        new Reader(
            "metadata",
            256 * KIB,
            Recorded.INFERENCE_CHIPS,
            text -> NodeMetadata.from(Map.of("baseDeviceInfos", text))),
        new Reader("reset info", 256 * KIB, ResetInfoTest.JSON, ResetInfo::parse),
        new Reader("names", 64 * KIB, NameCustomizationTest.FILE, NameCustomization::parse),
        new Reader(
            "rank table",
            8 * KIB * KIB,
            RankTable.ofSuperPods(Map.of(0, pod), 1).toJson(),
            RankTable::parse));
  }

  @ParameterizedTest
  @MethodSource("readers")
  void theLimitOfSizeIsExact(Reader reader) throws FormatException {
    String full = reader.good() + " ".repeat(reader.limit() - reader.good().length());

    assertThat(reader.parser().parse(full)).isEqualTo(reader.parser().parse(reader.good()));
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> reader.parser().parse(full + " "))
        .withMessageContaining("the limit is " + reader.limit());
  }

  @ParameterizedTest
  @MethodSource("readers")
  void whatIsNotTheFormatGetsAShortPrintableMessage(Reader reader) {
    String hostile = "\\u001b[2J\\n" + "昇".repeat(5000);
    for (String text :
        List.of(
            "7",
            "\"text\"",
            "[1]",
            "{'a':1}",
            reader.good() + "{}",
            reader.good().substring(0, reader.good().length() - 1),
            "[".repeat(100_000),
            "{\"" + hostile + "\":?}",
            "{\"" + hostile + "\":7,\"ManualResetDevs\":7,\"status\":\"" + hostile + "\"}")) {
      assertThatExceptionOfType(FormatException.class)
          .isThrownBy(() -> reader.parser().parse(text))
          .withMessageMatching("Cannot read [ -~]{20,280}")
          .withNoCause();
    }
  }

  @ParameterizedTest
  @MethodSource("readers")
  void randomDamageNeverEscapesAsAnotherException(Reader reader) {
    List<String> pieces =
        List.of("", "null", "-1", "[]", "{}", "\"\"", "1e99", "99999999999999999999", "\"", "true");
    Random random = new Random(2);
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
      // Splitting at JSON's punctuation lets a piece take the place of a whole value.
      String[] tokens = reader.good().split("(?<=[:,{}\\[\\]])|(?=[:,{}\\[\\]])", -1);
      tokens[random.nextInt(tokens.length)] = pieces.get(random.nextInt(pieces.size()));
      String damaged = String.join("", tokens);
      Throwable thrown = catchThrowable(() -> reader.parser().parse(damaged));
      if (thrown != null) {
        assertThat(thrown).as(damaged).isInstanceOf(FormatException.class);
        refused++;
      }
    }

    assertThat(refused).isBetween(1000, 1999);
  }

  @Test
  void nestingStopsAtSixteenEvenInAnUnknownField() throws FormatException {
    String json = "{\"status\":\"initializing\",\"new\":%s}";

    assertThat(RankTable.parse(json.replace("%s", nested(15))).servers()).isEmpty();
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> RankTable.parse(json.replace("%s", nested(16))))
        .withMessageContaining("nested over 16 deep");
  }

  @Test
  void plainListsHaveALimitToo() {
    String tooLong = " ".repeat(256 * KIB + 1);

    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> new DeviceType("Ascend910").parse(tooLong));
    assertThatExceptionOfType(FormatException.class).isThrownBy(() -> RecoverLabels.parse(tooLong));
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> CoreClaim.parse(tooLong))
        .withMessageContaining("the limit is");
  }

  private static String nested(int depth) {
    return "[".repeat(depth) + "]".repeat(depth);
  }
}
