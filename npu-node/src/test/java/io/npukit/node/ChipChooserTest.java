package io.npukit.node;

import static io.npukit.dcmi.Severity.MAJOR;
import static io.npukit.node.TestNode.SEPARATE;
import static io.npukit.node.TestNode.chips;
import static io.npukit.node.TestNode.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.Policy;
import io.npukit.dcmi.PhysicalId;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChipChooserTest {
  private final TestNode node = TestNode.healthy910();
  private final ChipChooser chooser = new ChipChooser(Policy.compact());

  @Test
  void fourChipsComeFromTheRingThatIsWhole() {
    assertThat(choose(ids(0, 2, 3, 4, 5, 6, 7), ids(), 4)).isEqualTo(legal(4, 5, 6, 7));
  }

  @Test
  void aChipThatTakesNoNewWorkIsAvoidedEvenIfOffered() {
    node.hold(0).stall(0);

    assertThat(choose(ids(0, 1, 2, 3, 4, 5, 6, 7), ids(), 4)).isEqualTo(legal(4, 5, 6, 7));
  }

  @Test
  void anInitContainersChipDecidesTheRing() {
    assertThat(choose(ids(0, 1, 4, 6), ids(6), 2)).isEqualTo(legal(4, 6));
  }

  @Test
  void aChipWithoutALinkIsUsedOnlyWhenNoLegalSetAvoidsIt() {
    node.inspect(0, null, null, false);

    assertThat(choose(ids(0, 1, 2, 3, 4, 5, 6, 7), ids(), 4)).isEqualTo(legal(4, 5, 6, 7));
    assertThat(choose(ids(0, 1, 2, 3, 4, 5, 6), ids(), 4)).isEqualTo(legal(0, 1, 2, 3));
  }

  @Test
  void withNoLegalSetTheClosestHasExactlyTheSizeAndSaysWhy() {
    Choice.Illegal choice = (Choice.Illegal) choose(ids(0, 1, 2, 4, 5), ids(), 4);

    assertThat(choice.chips()).hasSize(4).isSubsetOf(ids(0, 1, 2, 4, 5));
    assertThat(choice.reason()).contains("ring");
    assertThat(chooser.objection(node.snapshot(), Set.copyOf(choice.chips()))).isPresent();
    assertThat(chooser.objection(node.snapshot(), ids(4, 5))).isEmpty();
  }

  @Test
  void requestsThatNoSetCanMeetAreImpossible() {
    node.poll(1, MAJOR, SEPARATE);

    assertThat(
            List.of(
                choose(ids(0, 1), ids(), 2),
                choose(ids(0, 1, 2), ids(1), 2),
                choose(ids(0, 9), ids(), 2),
                choose(ids(0, 2), ids(0, 2), 1),
                choose(ids(0), ids(), 0),
                choose(ids(0), ids(), -1),
                choose(ids(0), ids(), Integer.MAX_VALUE)))
        .hasOnlyElementsOfType(Choice.Impossible.class);
  }

  private Choice choose(Set<PhysicalId> free, Set<PhysicalId> mustInclude, int count) {
    return chooser.choose(node.snapshot(), free, mustInclude, count);
  }

  private static Choice legal(int... chips) {
    return new Choice.Legal(IntStream.of(chips).mapToObj(PhysicalId::new).toList());
  }
}
