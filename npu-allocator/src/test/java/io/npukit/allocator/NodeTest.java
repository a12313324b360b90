package io.npukit.allocator;

import static io.npukit.allocator.Nodes.chips;
import static io.npukit.allocator.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.allocator.Request.Scope;
import org.junit.jupiter.api.Test;

class NodeTest {
  private final Node idle = Node.of("worker-1", Machine.named("910-8")).withSuperPod(3);

  @Test
  void theFiveLinesOfThePackageJavadocPlaceAJob() {
    Machine machine = Machine.named("910-8");
    Node node = Node.of("worker-1", machine).reserve(ChipSet.of(0));
    if (Policy.compact().place(node, Request.of(2)) instanceof Placement.Placed placed) {
      node = node.reserve(placed.chips());
    }

    assertThat(node.inUse()).containsExactly(0, 1, 2);
  }

  @Test
  void reservingAndReleasingGiveNewValuesAndKeepTheRest() {
    Node before = idle.withUnhealthy(chips("7")).withNetworkUnhealthy(chips("1"));
    Node busy = before.reserve(chips("1 5"));

    assertThat(before.inUse()).isEmpty();
    assertThat(busy.free()).isEqualTo(chips("0 2-4 6"));
    assertThat(busy.name()).isEqualTo("worker-1");
    assertThat(busy.superPod()).hasValue(3);
    assertThat(busy.release(chips("1 5"))).isEqualTo(before).hasSameHashCodeAs(before);
  }

  @Test
  void aChipCannotBeBookedTwiceOrReleasedTwice() {
    Node busy = idle.reserve(chips("1 2"));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> busy.reserve(chips("2 3")))
        .withMessageStartingWith("Cannot reserve the chips [2] of worker-1: they are in use.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> busy.release(chips("2 3")))
        .withMessageStartingWith("Cannot release the chips [3] of worker-1: they are not in use.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> busy.reserve(chips("8")))
        .withMessageContaining("[8] are not in this 910-8");
  }

  @Test
  void aReleasedChipIsFreeOnlyOnceItIsHealthy() {
    Node released = idle.reserve(chips("0 1")).withUnhealthy(chips("1")).release(chips("0 1"));

    assertThat(released.free()).isEqualTo(chips("0 2-7"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> released.reserve(chips("1")))
        .withMessageContaining("they are unhealthy");
    assertThat(released.withUnhealthy(ChipSet.of())).isEqualTo(idle);
  }

  @Test
  void theNameAndSuperPodArePartOfTheValue() {
    assertThat(idle.withName("worker-2")).isNotEqualTo(idle);
    assertThat(idle.withSuperPod(0)).isNotEqualTo(idle);
    assertThat(idle.withSuperPod(-2).superPod()).isEmpty();
  }

  @Test
  void oneBlockNeedsNoPortsButOnlyInASuperPod() {
    Node node = node("A3-16", "0-15").withNetworkUnhealthy(chips("4"));
    Request block = Request.of(16).withScope(Scope.ONE_SUPER_POD_BLOCK);

    assertThat(Policy.compact().score(node.withSuperPod(0), block)).isPresent();
    assertThat(Policy.compact().score(node, block)).isEmpty();
    assertThat(Policy.compact().score(node.withSuperPod(0), block.withScope(Scope.SEVERAL_PODS)))
        .isEmpty();
  }
}
