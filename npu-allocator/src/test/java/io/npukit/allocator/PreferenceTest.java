package io.npukit.allocator;

import static io.npukit.allocator.Nodes.chips;
import static io.npukit.allocator.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.npukit.allocator.Request.Scope;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreferenceTest {
  @ParameterizedTest
  @CsvSource({"3 4", "1", "1-3", "0 1", "1 2 9", "6 7", "5 6", ","})
  void aSetThatIsIllegalOrTakenOrOfTheWrongSizeNeverComesBack(String wrong) {
    Node node = node("910-8", "1-7").withUnhealthy(chips("7")).withNetworkUnhealthy(chips("5"));
    Policy policy = Policies.choosing(sets -> wrong == null ? null : chips(wrong));

    assertThatIllegalStateException()
        .isThrownBy(() -> policy.place(node, Request.of(2).withScope(Scope.SEVERAL_PODS)))
        .withMessageStartingWith("The policy mine chose");
    assertThatIllegalStateException()
        .isThrownBy(() -> policy.placeGang(List.of(node, node), Gang.of(2, 2)))
        .withMessageStartingWith("The policy mine chose");
  }

  @Test
  void aLambdaScoresTheNodesThatFitAndGetsCompactsChips() {
    Policy spread = Policy.of("spread", (node, request) -> node.free().size());
    Node tight = node("910-8", "0-3");
    Node loose = node("910-8", "3-7");

    assertThat(spread.rank(List.of(tight, node("910-8", "1-6"), loose), Request.of(4)))
        .containsExactly(loose, tight);
    assertThat(spread.place(loose, Request.of(1)))
        .isEqualTo(Policy.compact().place(loose, Request.of(1)));
  }

  @Test
  void legalSetsAreMadeOnDemand() {
    Policy policy = Policies.choosing(sets -> sets.skip(2).findFirst().orElseThrow());

    assertThat(((Placement.Placed) policy.place(node("310P-64", "0-63"), Request.of(32))).chips())
        .isEqualTo(chips("0-30 33"));
  }
}
