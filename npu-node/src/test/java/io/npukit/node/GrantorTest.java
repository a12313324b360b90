package io.npukit.node;

import static io.npukit.node.TestNode.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrantorTest {
  private final TestNode node = TestNode.healthy910();
  private final NodeStore store = new NodeStore(node.state, InstantSource.fixed(node.now));
  private final Grantor saving = new Grantor(store, () -> {}, Optional::empty);
  private final Grantor failing = new Grantor(store, GrantorTest::failToSave, Optional::empty);

  @Test
  void anAliasThatCannotBeSavedIsTakenBack() {
    assertThatExceptionOfType(RefusalException.class).isThrownBy(() -> failing.grant(chip4As(7)));

    assertThat(store.snapshot().occupancy().ledger().grants()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 6})
  void aRepeatedGrantThatCannotBeSavedLeavesTheContainerItsEarlierOne(int token) throws Exception {
    saving.grant(chip4As(7));

    assertThatExceptionOfType(RefusalException.class)
        .isThrownBy(() -> failing.grant(chip4As(token)));

    assertThat(store.snapshot().occupancy().ledger().grants()).containsExactly(chip4As(7));
  }

  private static void failToSave() throws IOException {
    throw new IOException("The disk is full.");
  }

  private static Grant chip4As(int token) {
    return new Grant(
        Optional.of(new Owner("uid", "main")),
        Optional.of(new PodName("default", "job")),
        Map.of(Token.of(token), id(4)));
  }
}
