package io.npukit.node.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.PhysicalId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GrantIndexTest {
  private final Random random = new Random(1);

  @Test
  void answersAsALedgerDoesAfterAnySeriesOfChanges() {
    for (int series = 0; series < 200; series++) {
      Ledger ledger = new Ledger(List.of(anyGrant(), anyGrant()));
      GrantIndex index = new GrantIndex(ledger.grants());
      for (int change = 0; change < 20; change++) {
        if (ledger.isEmpty() || random.nextInt(4) > 0) {
          Grant added = anyGrant();
          ledger = ledger.with(added);
          index.add(added);
        } else {
          Grant removed = ledger.grants().get(random.nextInt(ledger.grants().size()));
          ledger = ledger.where(grant -> !grant.equals(removed));
          index.remove(removed);
        }
        assertSameAnswers(index, ledger);
      }
    }
  }

  private void assertSameAnswers(GrantIndex index, Ledger ledger) {
    Grant probe = anyGrant();
    Ledger own = ledger.where(grant -> grant.belongsTo("pod-0"));

    assertThat(index.all()).isEqualTo(ledger.grants());
    assertThat(index.of("pod-0")).isEqualTo(own);
    assertThat(ledger.of("pod-0")).isEqualTo(own);
    assertThat(index.having(probe.tokens()))
        .isEqualTo(ledger.where(grant -> grant.tokens().containsAll(probe.tokens())).grants());
  }

  /** Draws from so few pods, tokens and chips that grants often meet. */
  private Grant anyGrant() {
    Map<Token, PhysicalId> pairs = new HashMap<>();
    do {
      pairs.put(Token.of(random.nextInt(5)), new PhysicalId(random.nextInt(3)));
    } while (random.nextBoolean());
    String pod = "pod-" + random.nextInt(3);
    Optional<Owner> owner =
        Optional.of(new Owner(pod, "c" + random.nextInt(2))).filter(it -> random.nextInt(4) > 0);
    return new Grant(
        owner, owner.filter(it -> random.nextBoolean()).map(it -> new PodName("ns", pod)), pairs);
  }
}
