package io.npukit.node.policy;

import static io.npukit.dcmi.FaultEvent.Kind.ONE_OFF;
import static io.npukit.dcmi.FaultEvent.Kind.RAISED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.node.FaultLevel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultHistoryTest extends Timeline {
  private static final String STORED =
      """
      {"timed":true,"faults":[
        {"code":"80E01801","began":1893456000000,"ended":1893456001000,"heard":"OVER",
         "awaitsEvent":false,"held":0,"dropped":false,"counted":[1893456000000],
         "frequent":{"level":"MANUALLY_SEPARATE","reason":"why","linger":60}}]}
      """;

  @Test
  void readsAndWritesItsStoredForm() {
    JsonObject json = JsonParser.parseString(STORED).getAsJsonObject();
    history = FaultHistory.fromJson(json);
    assertThat(history.escalations())
        .containsExactly(
            new Escalation(MEMORY, FaultLevel.MANUALLY_SEPARATE, "why", Optional.of(at(61_000))));
    assertThat(history.toJson()).isEqualTo(json);
  }

  @ParameterizedTest
  @CsvSource({
    "faults,x",
    "80E01801,x",
    "began,x",
    "OVER,x",
    "MANUALLY_SEPARATE,x",
    ":60,:-1",
    "true,1"
  })
  void refusesADamagedStoredForm(String good, String bad) {
    JsonObject json = JsonParser.parseString(STORED.replace(good, bad)).getAsJsonObject();
    assertThatThrownBy(() -> FaultHistory.fromJson(json))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aLastingFaultLeavesTheHistoryAsItIs() {
    restart(0, MEMORY, LINK);
    FaultHistory before = history;
    poll(DAY, MEMORY, LINK);
    assertThat(history).isEqualTo(before).hasSameHashCodeAs(before);
  }

  @Test
  void aFloodOfCodesNeitherGrowsItNorHidesACodeWithARule() {
    for (int i = 0; i < 1000; i++) {
      history = history.signalled(policy, new FaultCode(i), RAISED, START);
    }
    history =
        history.signalled(policy, MEMORY, ONE_OFF, START).signalled(policy, MEMORY, ONE_OFF, START);
    assertThat(levels()).containsExactly(FaultLevel.MANUALLY_SEPARATE);
    assertThat(history.toJson().getAsJsonArray("faults")).hasSize(65);
  }

  @Test
  void randomStepsKeepItStorableAndSteadyAndQuietEndsAllButASeparation() {
    FaultCode bus = FaultCode.parse("80C98009");
    List<FaultCode> codes = List.of(MEMORY, LINK, bus, new FaultCode(1));
    List<FaultPolicy> policies = new ArrayList<>(List.of(policy));
    for (String rules :
        List.of(
            "",
            duration(MEMORY, 2, 3, "RestartNPU") + "," + frequency(bus, 2, "SeparateNPU", ""),
            duration(LINK, 0, 0, "SeparateNPU")
                + ","
                + frequency(LINK, 3, "ManuallySeparateNPU", ",'ReleaseTimeWindow':60"))) {
      customize("{" + rules + "}");
      policies.add(policy);
    }
    Random random = new Random(1);
    Instant now = START;
    for (int step = 0; step < 10_000; step++) {
      now = now.plusNanos(random.nextLong(-1_000_000_000L, 4_000_000_000L));
      int action = random.nextInt(40);
      if (action == 0) {
        policy = policies.get(random.nextInt(policies.size()));
      } else if (action == 1) {
        history = history.released();
      } else if (action < 15) {
        FaultEvent.Kind kind = List.of(FaultEvent.Kind.values()).get(random.nextInt(3));
        history = history.signalled(policy, codes.get(random.nextInt(codes.size())), kind, now);
      }
      Set<FaultCode> active =
          codes.stream().filter(code -> random.nextBoolean()).collect(Collectors.toSet());
      history = history.observe(policy, active, now);

      assertThat(stored(history)).as("stored at step %d", step).isEqualTo(history);
      assertThat(history.observe(policy, active, now))
          .as("repeated at step %d", step)
          .isEqualTo(history);
      assertThat(active).containsAll(history.suppressed());
      FaultHistory quiet = history;
      for (int day = 0; day < 3; day++) {
        quiet = quiet.observe(policy, Set.of(), now.plusMillis(day * DAY));
      }
      assertThat(quiet.isTimed()).isFalse();
      assertThat(quiet.escalations()).allMatch(it -> it.level() == FaultLevel.MANUALLY_SEPARATE);
      assertThat(quiet.released()).isEqualTo(FaultHistory.NONE);
    }
  }
}
