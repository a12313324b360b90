package io.npukit.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Tenancy;
import io.npukit.node.ledger.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TenantsTest {
  private static final Token TOKEN = Token.of(1);

  @Test
  void aListedPodIsOnTheChipOfItsGrantWhetherOrNotThatNamesIt() {
    assertThat(shown(true, grant("job", 6))).containsExactly("job 6");
    assertThat(shown(true, Grant.anonymous(Map.of(TOKEN, new PhysicalId(6)))))
        .containsExactly("job 6");
  }

  @Test
  void aTokensNameTellsTheChipOnlyWithoutAScheduler() {
    assertThat(shown(false)).containsExactly("job 1");
    assertThat(shown(true)).isEmpty();
  }

  @Test
  void anEndedPodThatIsStillListedDoesNotFollowItsTokenToTheNextPodsChip() {
    assertThat(shown(true, grant("next", 3))).containsExactly("next 3");
  }

  private static List<String> shown(boolean scheduled, Grant... grants) {
    Occupancy occupancy =
        Tenancy.of(new Ledger(List.of(grants)))
            .occupancy(IntStream.range(0, 8).mapToObj(PhysicalId::new).toList());
    ListedPod listed = new ListedPod(new PodName("team", "job"), Map.of("main", Set.of(TOKEN)));
    return new Tenants(occupancy, List.of(), scheduled)
        .of(List.of(listed)).stream().map(it -> it.pod().name() + " " + it.chip().value()).toList();
  }

  private static Grant grant(String pod, int chip) {
    return new Grant(
        Optional.of(new Owner("uid-" + pod, "main")),
        Optional.of(new PodName("team", pod)),
        Map.of(TOKEN, new PhysicalId(chip)));
  }
}
