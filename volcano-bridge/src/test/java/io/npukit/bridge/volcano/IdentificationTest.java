package io.npukit.bridge.volcano;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.bridge.volcano.BoundPod.Container;
import io.npukit.bridge.volcano.BoundPod.Kind;
import io.npukit.bridge.volcano.Identification.Doubt;
import io.npukit.bridge.volcano.Identification.Verdict;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodFacts.Stage;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Cases that the simulation meets too seldom. Pod resources show no init container. */
class IdentificationTest {
  private static final Container INIT = new Container("init", Kind.INIT, 1);
  private static final Container MAIN = new Container("main", Kind.APP, 1);
  private static final Owner ANSWERED = new Owner("uid", INIT.name());
  private static final PodName STATIC = new PodName("jobs", "static-node1");

  @Test
  void theChipsOfARecordedContainerDoNotGoToAPodThatTheApiServerLacks() {
    Verdict verdict = ask(Stage.STARTED, List.of(INIT), Set.of(ANSWERED));

    assertThat(verdict.key()).isEqualTo(STATIC.toString());
    assertThat(verdict.target()).isEmpty();
    assertThat(verdict.doubt()).isEqualTo(Doubt.STALE);
  }

  @Test
  void aContainerThatTheKubeletHasForgottenIsAskedForAgain() {
    assertThat(containerOf(ask(Stage.STARTED, List.of(INIT), Set.of()))).isEqualTo(INIT);
  }

  @Test
  void anAdmissionGoesOnAfterTheLastAnswerThatTheKubeletRecorded() {
    List<Container> both = List.of(INIT, MAIN);

    assertThat(containerOf(ask(Stage.WAITING, both, Set.of(ANSWERED)))).isEqualTo(MAIN);
    assertThat(containerOf(ask(Stage.WAITING, both, Set.of()))).isEqualTo(INIT);
  }

  @Test
  void aNewStaticPodEndsTheRoundOfTheOneBefore() {
    PodName next = new PodName("jobs", "next-node1");
    String first = STATIC.toString();
    Identification view =
        new Identification(
            SimulatedPlugin.NODE,
            List.of(),
            Optional.of(List.of(new ListedPod(STATIC, Map.of()), new ListedPod(next, Map.of()))),
            Optional.empty(),
            Ledger.EMPTY,
            Admissions.NONE.withListed(Set.of(first)).afterFinding(first, false));

    assertThat(view.of(1)).map(Verdict::key).contains(next.toString());
  }

  /** Asks for one chip, beside a static pod and a pod whose init container we have answered. */
  private static Verdict ask(Stage stage, List<Container> containers, Set<Owner> checkpointed) {
    SimulatedPod pod = new SimulatedPod(ANSWERED.podUid(), "job", containers);
    pod.shown = stage;
    Grant grant =
        new Grant(
            Optional.of(ANSWERED), Optional.of(pod.name), Grant.namesakes(List.of(Token.of(1))));
    return new Identification(
            SimulatedPlugin.NODE,
            List.of(pod.object()),
            Optional.of(
                List.of(new ListedPod(pod.name, Map.of()), new ListedPod(STATIC, Map.of()))),
            Optional.of(checkpointed),
            new Ledger(List.of(grant)),
            Admissions.NONE.withListed(Set.of(pod.uid, STATIC.toString())))
        .of(1)
        .orElseThrow();
  }

  private static Container containerOf(Verdict verdict) {
    return verdict.target().orElseThrow().container();
  }
}
