package io.npukit.node;

import static io.npukit.dcmi.Family.ASCEND_910;
import static io.npukit.node.TestNode.chips;
import static io.npukit.node.TestNode.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.Inventory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RescanPlanTest {
  private final TestNode node = TestNode.healthy910();
  private final Instant start = node.now;

  @Test
  void aNodeThatLooksWholeIsLeftAlone() {
    assertThat(plan().isDue(start.plus(Duration.ofDays(1)))).isFalse();
  }

  @Test
  void aGapIsLookedAtEveryFiveSecondsAndAfterTenMinutesEveryMinute() {
    node.scan(chips(ASCEND_910, 0), "A card is booting.");
    Instant later = start.plusSeconds(600);

    assertThat(plan().isDue(start.plusMillis(4999))).isFalse();
    assertThat(plan().isDue(start.plusSeconds(5))).isTrue();
    assertThat(plan().doneAt(later).isDue(later.plusSeconds(59))).isFalse();
    assertThat(plan().doneAt(later).isDue(later.plusSeconds(60))).isTrue();
  }

  @Test
  void aVanishedChipIsLookedFor() {
    node.scan(chips(ASCEND_910, 0, 1));

    assertThat(plan().isDue(start.plusSeconds(5))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"davinci1, true", "davinci0, false", "davinci2, false", "davinci999, false"})
  void aDeviceNodeWithoutAChipIsLookedIntoUnlessExcluded(String name, boolean due) {
    node.state =
        NodeState.initial(
            NodeSettings.defaults().withExcluded(ids(2)),
            TestNode.POLICY,
            Stored.NOTHING,
            node.now);
    node.apply(
        new Input.Scanned(
            new Inventory(chips(ASCEND_910, 0), List.of()),
            new HostFacts(Set.of(name), Set.of(), Map.of())));

    assertThat(plan().isDue(start.plusSeconds(5))).isEqualTo(due);
  }

  private RescanPlan plan() {
    return new RescanPlan(Optional.empty(), start).seeing(node.state, start);
  }
}
