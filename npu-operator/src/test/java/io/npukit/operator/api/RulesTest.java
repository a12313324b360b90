package io.npukit.operator.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How problems are worded. DeliveryIT has the rules one by one, against the API server. */
class RulesTest {
  @Test
  void allProblemsComeAtOnceWithFieldCauseAndRemedy() {
    assertThat(ofPool("{driver: {mode: HostInstall}, upgrade: {maxUnavailable: 0}}"))
        .containsExactly(
            "spec.driver.version is empty, but mode HostInstall needs it. Give one such as 25.5.0.",
            "spec.driver.packages is empty, but mode HostInstall needs it. Add an entry with the package's sha256.",
            "spec.upgrade.maxUnavailable is not a number of nodes. Write a number from 1 up, or a share from 1% to 100%.");
  }

  @Test
  void aPasswordInAUrlIsRefusedAndNotRepeated() {
    assertThat(
            ofPool(
                "{driver: {mode: HostInstall, version: v1, packages: [{url: 'https://me:hunter2@host/{a}'}]}}"))
        .anyMatch(problem -> problem.startsWith("spec.driver.packages[0].url is not a plain"))
        .noneMatch(problem -> problem.contains("hunter2"));
  }

  @Test
  void aBadKeyIsShownOnOneShortLine() {
    assertThat(ofPool("{nodeSelector: {'a\\nb%s': c}}".formatted("x".repeat(100_000))))
        .singleElement()
        .asString()
        .startsWith("spec.nodeSelector has the key \"a?bxxx")
        .hasSizeLessThan(250);
  }

  @Test
  void aListPastItsLimitIsOneProblemHoweverBadItsEntries() {
    assertThat(ofPool("{devices: {plugin: {args: [%s x]}}}".formatted("x,".repeat(64))))
        .containsExactly("spec.devices.plugin.args has 65 entries. Use 64 at most.");
  }

  @Test
  void aTimeZoneMustExist() {
    String spec =
        "{rebootBudget: {windows: [{start: '02:00', durationMinutes: 5, timeZone: '%s'}]}}";

    assertThat(ofCluster(spec.formatted("Asia/Shanghai"))).isEmpty();
    assertThat(ofCluster(spec.formatted("Asia/Atlantis")))
        .containsExactly(
            "spec.rebootBudget.windows[0].timeZone is not a time zone. Write one such as UTC or Asia/Shanghai.");
  }

  private static List<String> ofPool(String spec) {
    return Rules.problems(Codec.read(resource(spec), NpuPool.class));
  }

  private static List<String> ofCluster(String spec) {
    return Rules.problems(Codec.read(resource(spec), NpuCluster.class));
  }

  private static JsonObject resource(String spec) {
    return Json.object(
        "metadata", Json.object("name", "cluster"), "spec", JsonParser.parseString(spec));
  }
}
