package io.npukit.bridge.volcano;

import static java.util.stream.Collectors.toSet;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases that the simulation meets too seldom. Pod resources show no init container. */
class IdentificationTest {
  private static final Container INIT = new Container("init", Kind.INIT, 1);
  private static final Container MAIN = new Container("main", Kind.APP, 1);
  private static final Container SECOND = new Container("second", Kind.APP, 1);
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

  @Test
  void aRestartingContainerIsFoundBehindItsRecordedInitContainer() {
    SimulatedPod pod = started("uid", List.of(INIT, MAIN));

    assertThat(askAfterALostCheckpoint(pod, INIT, Map.of())).isEqualTo(new Owner("uid", "main"));
  }

  @Test
  void aRestartingContainerIsFoundBeforeOneThatHasRestartedAlready() {
    SimulatedPod pod = started("uid", List.of(MAIN, SECOND), SECOND);

    assertThat(askAfterALostCheckpoint(pod, SECOND, Map.of("second", Set.of(Token.of(1)))))
        .isEqualTo(new Owner("uid", "main"));
  }

  @Test
  void aRestartingContainerIsToldFromItsRunningSibling() {
    SimulatedPod pod = started("uid", List.of(INIT, MAIN, SECOND), MAIN);

    assertThat(askAfterALostCheckpoint(pod, INIT, Map.of())).isEqualTo(new Owner("uid", "second"));
  }

  /** Asks for one chip, beside a running pod of which the kubelet has no record. */
  private static Owner askAfterALostCheckpoint(
      SimulatedPod pod, Container recorded, Map<String, Set<Token>> listed) {
    SimulatedPod other = started("other", List.of(MAIN), MAIN);
    List<Grant> grants = new ArrayList<>();
    for (SimulatedPod each : List.of(pod, other)) {
      each.containers.forEach(it -> grants.add(grant(each, it, grants.size())));
    }
    Verdict verdict =
        new Identification(
                SimulatedPlugin.NODE,
                List.of(pod.object(), other.object()),
                Optional.of(
                    List.of(new ListedPod(pod.name, listed), new ListedPod(other.name, Map.of()))),
                Optional.of(Set.of(new Owner(pod.uid, recorded.name()))),
                new Ledger(grants),
                Admissions.NONE.withListed(Set.of(pod.uid, other.uid)))
            .of(1)
            .orElseThrow();
    assertThat(verdict.doubtIfFresh()).isEqualTo(Doubt.NONE);
    return new Owner(verdict.key(), containerOf(verdict).name());
  }

  private static SimulatedPod started(
      String uid, List<Container> containers, Container... running) {
    SimulatedPod pod = new SimulatedPod(uid, uid, containers);
    pod.shown = Stage.STARTED;
    pod.running = Stream.of(running).map(Container::name).collect(toSet());
    return pod;
  }

  private static Grant grant(SimulatedPod pod, Container container, int chip) {
    return new Grant(
        Optional.of(new Owner(pod.uid, container.name())),
        Optional.of(pod.name),
        Grant.namesakes(List.of(Token.of(chip))));
  }

  /** Asks for one chip, beside a static pod and a pod whose init container we have answered. */
  private static Verdict ask(Stage stage, List<Container> containers, Set<Owner> checkpointed) {
    SimulatedPod pod = new SimulatedPod(ANSWERED.podUid(), "job", containers);
    pod.shown = stage;
    return new Identification(
            SimulatedPlugin.NODE,
            List.of(pod.object()),
            Optional.of(
                List.of(new ListedPod(pod.name, Map.of()), new ListedPod(STATIC, Map.of()))),
            Optional.of(checkpointed),
            new Ledger(List.of(grant(pod, INIT, 1))),
            Admissions.NONE.withListed(Set.of(pod.uid, STATIC.toString())))
        .of(1)
        .orElseThrow();
  }

  private static Container containerOf(Verdict verdict) {
    return verdict.target().orElseThrow().container();
  }
}
