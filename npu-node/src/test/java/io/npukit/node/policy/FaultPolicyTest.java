package io.npukit.node.policy;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultPolicyTest {
  private static final FaultCode CODE = FaultCode.parse("80E01801");
  private static final String RULES =
      """
      {
        "GraceTolerance": {"WaitDeviceResetTime": 90, "WaitFaultSelfHealingTime": 20},
        "FaultFrequency": [{"EventId": ["80E01801"], "TimeWindow": 600, "Times": 4,
          "ReleaseTimeWindow": 900, "FaultHandling": "ManuallySeparateNPU"}],
        "FaultDuration": [{"EventId": ["80E01801"], "FaultTimeout": 7, "RecoverTimeout": 8,
          "FaultHandling": "RestartNPU"}]
      }
      """;

  private final FaultPolicy builtIn = FaultPolicy.builtIn();

  @Test
  void theDefaultsAreTheVendors() {
    assertThat(builtIn.bootPatience()).hasSeconds(150);
    assertThat(builtIn.selfHealingTime()).hasSeconds(15);
    assertThat(builtIn.levelOf(CODE)).contains(FaultLevel.RESTART_JOB);
    assertThat(builtIn.levelOf(FaultPolicy.LINK_DOWN)).contains(FaultLevel.HARMLESS);
    assertThat(builtIn.durationRule(FaultCode.parse("81078605")))
        .contains(
            new DurationRule(FaultLevel.DEGRADED, Duration.ofSeconds(30), Duration.ofSeconds(60)));
    assertThat(builtIn)
        .hasToString("353 codes with a level, 42 with a frequency rule, 2 with a duration rule");
  }

  @Test
  void theBuiltInTableHasAsManyCodesAtEachLevelAsTheVendorsRelease() {
    assertThat(
            BuiltIns.levels().values().stream()
                .collect(groupingBy(FaultLevel::vendorName, counting())))
        .containsOnly(
            entry("NotHandleFault", 103L),
            entry("SubHealthFault", 10L),
            entry("RestartRequest", 32L),
            entry("RestartBusiness", 25L),
            entry("FreeRestartNPU", 17L),
            entry("RestartNPU", 139L),
            entry("SeparateNPU", 27L));
  }

  @ParameterizedTest
  @CsvSource({
    "NotHandleFault,HARMLESS,HARMLESS",
    "SubHealthFault,DEGRADED,DEGRADED",
    "RestartRequest,RETRY_REQUEST,HARMLESS",
    "RestartBusiness,RESTART_JOB,HARMLESS",
    "FreeRestartNPU,RESTART_CHIP_WHEN_IDLE,HARMLESS",
    "RestartNPU,RESTART_CHIP,HARMLESS",
    "PreSeparateNPU,PRE_SEPARATE,PRE_SEPARATE",
    "SeparateNPU,SEPARATE,SEPARATE"
  })
  void eachListGivesItsLevelButNoneRestartsForALink(
      String name, FaultLevel level, FaultLevel ofLink) {
    FaultPolicy policy = codes("{'" + name + "Codes':['110001024','81078603']}");
    assertThat(policy.levelOf(new FaultCode(0x110001024L))).contains(level);
    assertThat(policy.levelOf(FaultPolicy.LINK_DOWN)).contains(ofLink);
  }

  @Test
  void aFileReplacesItsWholePartAndLeavesTheOther() {
    FaultPolicy unlisted = codes("{}");
    assertThat(unlisted.levelOf(CODE)).isEmpty();
    assertThat(unlisted.levelOf(FaultPolicy.LINK_DOWN)).contains(FaultLevel.PRE_SEPARATE);
    assertThat(unlisted.frequencyRule(CODE)).isPresent();
    FaultPolicy ruleless = builtIn.withCustomization(RULES).withCustomization("{}");
    assertThat(ruleless.hasRuleFor(CODE)).isFalse();
    assertThat(ruleless.bootPatience()).hasSeconds(150);
    assertThat(ruleless.levelOf(CODE)).isPresent();
  }

  @Test
  void aCodeThatIsListedTwiceTakesTheWorseLevel() {
    FaultPolicy policy =
        codes(
            "{'SeparateNPUCodes':['80e01801','80E01801'],'RestartNPUCodes':['80E01801','81078603'],'SeparateNPUNetworkCodes':['81078603']}");
    assertThat(policy.levelOf(CODE)).contains(FaultLevel.SEPARATE);
    assertThat(policy.levelOf(FaultPolicy.LINK_DOWN)).contains(FaultLevel.SEPARATE);
  }

  @Test
  void readsEveryFieldOfTheCustomization() {
    FaultPolicy policy = builtIn.withCustomization(RULES);
    assertThat(policy.bootPatience()).hasSeconds(90);
    assertThat(policy.selfHealingTime()).hasSeconds(20);
    assertThat(policy.frequencyRule(CODE))
        .contains(
            new FrequencyRule(
                FaultLevel.MANUALLY_SEPARATE,
                4,
                Duration.ofMinutes(10),
                Optional.of(Duration.ofMinutes(15))));
    assertThat(policy.durationRule(CODE))
        .contains(
            new DurationRule(
                FaultLevel.RESTART_CHIP, Duration.ofSeconds(7), Duration.ofSeconds(8)));
  }

  @Test
  void takesWhatOtherReleasesWriteAndTheFirstRuleForACode() {
    String text =
        """
        {"GraceTolerance": {"WaitFlushingCMTime": 90, "WaitProcessReadCMTime": 30},
         "FaultFrequency": null,
         "FaultDuration": [{"EventId": [], "FaultHandling": "SeparateNPU"},
           {"EventId": ["80E01801"], "FaultHandling": "RestartNPU"},
           {"EventId": ["80E01801"], "FaultHandling": "SeparateNPU"}]}
        """;
    assertThat(builtIn.withCustomization(text).durationRule(CODE))
        .contains(new DurationRule(FaultLevel.RESTART_CHIP, Duration.ZERO, Duration.ZERO));
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1L << 32})
  void twoReleaseWindowsMeanNever(long seconds) {
    assertThat(with("ReleaseTimeWindow", seconds).frequencyRule(CODE).orElseThrow().release())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "WaitDeviceResetTime,60,180",
    "WaitFaultSelfHealingTime,1,30",
    "TimeWindow,60,864000",
    "Times,1,100",
    "ReleaseTimeWindow,60,4294967296",
    "FaultTimeout,0,600",
    "RecoverTimeout,0,86400"
  })
  void eachNumberHasTheVendorsRange(String key, long least, long most) {
    assertThat(with(key, least)).isNotEqualTo(with(key, most));
    for (long bad : List.of(least - 1, most + 1)) {
      assertThatThrownBy(() -> with(key, bad))
          .isInstanceOf(PolicyException.class)
          .hasMessageContaining(
              ".%s is %d; write a whole number from %d to %d", key, bad, least, most);
    }
  }

  @Test
  void aFileFromWindowsInAnotherCaseReadsLikeACleanOne() {
    String untidy =
        "\uFEFF\r\n"
            + RULES.toLowerCase(Locale.ROOT).replace("\n", "\r\n\r\n").replace("\"80e", "\" 0x80e");
    assertThat(builtIn.withCustomization(untidy))
        .isEqualTo(builtIn.withCustomization(RULES))
        .hasSameHashCodeAs(builtIn.withCustomization(RULES));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"Times\": 4|\"Times\": 4.5|FaultFrequency[0].Times is 4.5; write a whole number",
        "\"Times\": 4|\"Times\": 1e999|FaultFrequency[0].Times is 1e999; write a whole number",
        "\"Times\": 4|\"Times\": \"4\"|without quotes",
        "\"Times\": 4|\"Times\": null|FaultFrequency[0].Times is missing",
        "\"Times\"|\"Count\"|FaultFrequency[0] has the unknown key \"Count\"; use one of EventId,",
        "\"Times\": 4|\"Times\": 4, \"times\": 5|the key \"times\" comes a second time near line 3",
        "\"Times\": 4|\"Times\": 4,|not valid JSON near line 3",
        "[\"80E01801\"]|\"80E01801\"|FaultFrequency[0].EventId is \"80E01801\"; write a list",
        "[\"80E01801\"]|null|FaultFrequency[0].EventId is missing",
        "ManuallySeparateNPU|NormalNPU|FaultHandling is \"NormalNPU\"; write one of NotHandleFault,",
        "RestartNPU|ManuallySeparateNPU|FaultDuration[0].FaultHandling is \"ManuallySeparateNPU\""
      })
  void aBadRuleIsRefusedByName(String good, String bad, String message) {
    assertThatThrownBy(() -> builtIn.withCustomization(RULES.replace(good, bad)))
        .isInstanceOf(PolicyException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "` `|it is empty",
        "[]|the top level is []; write a JSON object",
        "{} {}|not valid JSON",
        "{'SeparateNPUCodes':[|not valid JSON",
        "{'SeparateCodes':[]}|unknown key \"SeparateCodes\"",
        "{'SeparateNPUCodes':['1','80G0']}|SeparateNPUCodes[1] is \"80G0\"; write one hexadecimal",
        "{'SeparateNPUCodes':[81078603]}|SeparateNPUCodes[0] is 81078603",
        "{'SeparateNPUCodes':['FFFFFFFFFFFFFFFF']}|SeparateNPUCodes[0]",
        "[[[[[[[[[[]]]]]]]]]]|nested too deeply"
      })
  void aBadCodeFileIsRefusedWithItsCause(String text, String message) {
    assertThatThrownBy(() -> codes(text))
        .isInstanceOf(PolicyException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aTextMayHave64KiB() {
    String largest = "{}" + " ".repeat(65_534);
    assertThat(codes(largest)).isEqualTo(codes("{}"));
    assertThatThrownBy(() -> codes(largest + " ")).hasMessageContaining("larger than 64 KiB");
  }

  private FaultPolicy codes(String json) {
    return builtIn.withCodes(json.replace('\'', '"'));
  }

  private FaultPolicy with(String key, long value) {
    return builtIn.withCustomization(RULES.replaceFirst("(\"" + key + "\": )\\d+", "$1" + value));
  }
}
