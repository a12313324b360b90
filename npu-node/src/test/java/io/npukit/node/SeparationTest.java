package io.npukit.node;

import static io.npukit.dcmi.Severity.MAJOR;
import static io.npukit.dcmi.Severity.NONE;
import static io.npukit.node.TestNode.RESTART;
import static io.npukit.node.TestNode.id;
import static io.npukit.node.TestNode.ids;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SeparationTest {
  private static final String FOR_A_MINUTE =
      """
      {"FaultFrequency": [{"EventId": ["80E18005"], "TimeWindow": 86400, "Times": 1,
        "FaultHandling": "ManuallySeparateNPU", "ReleaseTimeWindow": 60}]}
      """;

  private final TestNode node = TestNode.healthy910();

  @Test
  void aRuleThatSeparatesForATimeLetsGoAfterIt() {
    node.apply(new Input.PolicyChanged(TestNode.POLICY.withCustomization(FOR_A_MINUTE)));
    node.poll(3, MAJOR, RESTART).after(ofSeconds(5)).poll(3, NONE);

    assertThat(node.after(ofSeconds(60)).apply(new Input.Tick()).state.separated())
        .containsExactly(id(3));
    assertThat(node.after(ofSeconds(1)).apply(new Input.Tick()).state.separated()).isEmpty();
  }

  @Test
  void aRuleThatSeparatesForGoodJoinsTheHolds() {
    for (int time = 0; time < 3; time++) {
      node.after(ofSeconds(60)).poll(3, MAJOR, RESTART).after(ofSeconds(60)).poll(3, NONE);
    }

    assertThat(node.state.stored().holds().separated().chips()).containsExactly(id(3));
  }

  @Test
  void theWriteThatTellsOfAReleaseDoesNotEndARulesLaterSeparation() {
    node.apply(new Input.PolicyChanged(TestNode.POLICY.withCustomization(FOR_A_MINUTE)));
    node.apply(new Input.SeparationsShown(ids(3))).apply(new Input.Released(id(3)));

    node.poll(3, MAJOR, RESTART).apply(new Input.SeparationsShown(ids()));

    assertThat(node.state.separated()).containsExactly(id(3));
  }

  @Test
  void theWriteThatTellsOfAReleaseDoesNotEndALaterSeparation() {
    node.apply(new Input.SeparationsShown(ids(3))).apply(new Input.Released(id(3)));

    node.apply(new Input.Separated(id(3))).apply(new Input.SeparationsShown(ids()));

    assertThat(node.state.separated()).containsExactly(id(3));
  }
}
