package io.npukit.node.ledger;

import static io.npukit.node.ledger.PodFacts.Stage.ENDED;
import static io.npukit.node.ledger.PodFacts.Stage.STARTED;
import static io.npukit.node.ledger.PodFacts.Stage.WAITING;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.PhysicalId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TenancyTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  private static final Instant LATER = NOW.plusSeconds(3600);
  private static final Set<PhysicalId> ALL = chips(0, 1, 2, 3, 4, 5, 6, 7);
  private static final Tenancy NONE = Tenancy.of(Ledger.EMPTY);

  @Test
  void theCheckpointsAnswerOutranksThePodsAnnotation() {
    Tenancy tenancy =
        NONE.withCheckpoint(List.of(entry("a", 7, 4)), NOW)
            .withPods(List.of(pod("a", STARTED, 5)), NOW);

    assertThat(tenancy.ledger().grants()).containsExactly(grant("a", 7, 4));
    assertThat(tenancy.occupancy(ALL).held()).isEqualTo(chips(4, 5));
  }

  @Test
  void podResourcesAndAnAnnotationGiveBackAnAlias() {
    Tenancy listed = NONE.withListing(List.of(listed("a", 7)), NOW);
    assertThat(listed.occupancy(ALL).unexplained()).isTrue();

    Occupancy occupancy = listed.withPods(List.of(pod("a", STARTED, 4)), NOW).occupancy(ALL);

    assertThat(occupancy.ledger().grants()).containsExactly(grant("a", 7, 4));
    assertThat(occupancy.aliases().chipOf(Token.of(4))).isEqualTo(new PhysicalId(7));
    assertThat(occupancy.aliases().pairs().values()).containsExactlyInAnyOrderElementsOf(ALL);
  }

  @Test
  void aGrantLastsAsLongAsItsPodWhateverTheKubeletForgets() {
    Tenancy forgotten =
        NONE.withPods(List.of(pod("a", WAITING)), NOW)
            .granted(grant("a", 7, 4), NOW)
            .withCheckpoint(List.of(), LATER)
            .withListing(List.of(), LATER);

    assertThat(forgotten.occupancy(ALL).held()).isEqualTo(chips(4));
    assertThat(forgotten.withPods(List.of(pod("a", ENDED)), LATER).ledger().grants()).isEmpty();
    assertThat(forgotten.withPods(List.of(), LATER).ledger().grants()).isEmpty();
  }

  @Test
  void aStoredGrantWaitsForThePodsToBeListed() {
    Tenancy stored = Tenancy.of(new Ledger(List.of(grant("a", 7, 4))));

    assertThat(stored.withCheckpoint(List.of(), LATER).occupancy(ALL).held()).isEqualTo(chips(4));
  }

  @Test
  void anEntryThatLingersFromAnEndedPodNeitherReturnsNorTakesANewGrant() {
    List<Holding> lingering = List.of(entry("old", 7, 4));
    Tenancy tenancy =
        NONE.withPods(List.of(pod("old", ENDED), pod("new", WAITING)), NOW)
            .withCheckpoint(lingering, NOW)
            .granted(grant("new", 7, 4), NOW)
            .withCheckpoint(lingering, NOW);

    assertThat(tenancy.ledger().grants()).containsExactly(grant("new", 7, 4));
  }

  @Test
  void aGrantThatWasBookedToTheWrongPodMovesToTheRightOne() {
    Tenancy guessed =
        NONE.withPods(List.of(pod("a", WAITING, 4), pod("b", WAITING, 5)), NOW)
            .granted(grant("a", 7, 4), NOW);

    assertThat(guessed.withCheckpoint(List.of(entry("b", 7, 4)), NOW).ledger().grants())
        .containsExactly(grant("b", 7, 4));
    assertThat(guessed.withListing(List.of(listed("b", 7)), NOW).ledger().grants())
        .containsExactly(grant("b", 7, 4));
  }

  @Test
  void aTokenThatIsHandedOutAgainLeavesTheFirstPodItsChip() {
    Occupancy occupancy =
        NONE.withPods(List.of(pod("a", STARTED), pod("b", WAITING)), NOW)
            .granted(grant("a", 7, 4), NOW)
            .granted(grant("b", 7, 5), NOW)
            .withCheckpoint(List.of(entry("b", 7, 5)), NOW)
            .occupancy(ALL);

    assertThat(occupancy.held()).isEqualTo(chips(4, 5));
    assertThat(occupancy.aliases().chipOf(Token.of(7))).isEqualTo(new PhysicalId(5));
  }

  @Test
  void anOldListingIsNotTakenForANewPodOfTheSameName() {
    PodFacts second =
        new PodFacts("a2", new PodName("default", "a"), WAITING, 1, chips(5), chips(5));

    Tenancy tenancy =
        NONE.withPods(List.of(pod("a", STARTED, 4)), NOW)
            .withListing(List.of(listed("a", 4)), NOW)
            .withPods(List.of(second), NOW);

    assertThat(tenancy.ledger().grants()).isEmpty();
  }

  @Test
  void aStaticPodThatTheKubeletStillListsKeepsItsChipWithoutItsMirror() {
    Tenancy tenancy =
        NONE.withPods(List.of(pod("a", STARTED)), NOW)
            .withCheckpoint(List.of(entry("a", 7, 4)), NOW)
            .withPods(List.of(), NOW)
            .withListing(List.of(listed("a", 7)), LATER);

    assertThat(tenancy.occupancy(ALL).held()).isEqualTo(chips(4));
    assertThat(tenancy.withListing(List.of(), LATER).occupancy(ALL).held()).isEmpty();
  }

  @Test
  void aCheckpointThatCanNoLongerBeReadEndsNoGrantThatIsNewerThanItsLastEntries() {
    Tenancy blind =
        NONE.withCheckpoint(List.of(), NOW)
            .withoutCheckpoint()
            .granted(Grant.anonymous(grant("a", 7, 4).pairs()), NOW)
            .withListing(List.of(), LATER);

    assertThat(blind.occupancy(ALL).held()).isEqualTo(chips(4));
    assertThat(blind.withCheckpoint(List.of(), LATER).occupancy(ALL).held()).isEmpty();
  }

  @Test
  void podResourcesThatCanNoLongerBeReadEndNoGrantOfAPodThatTheApiServerHasNotShown() {
    Tenancy blind =
        NONE.withPods(List.of(), NOW)
            .withListing(List.of(), NOW)
            .withoutListing()
            .granted(Grant.anonymous(grant("a", 7, 4).pairs()), NOW)
            .at(LATER);

    assertThat(blind.occupancy(ALL).held()).isEqualTo(chips(4));
    assertThat(blind.withListing(List.of(), LATER).occupancy(ALL).held()).isEmpty();
  }

  private static PodFacts pod(String name, PodFacts.Stage stage, int... named) {
    return new PodFacts(name, new PodName("default", name), stage, 1, chips(named), chips(named));
  }

  private static Grant grant(String pod, int token, int chip) {
    return new Grant(
        Optional.of(new Owner(pod, "main")),
        Optional.of(new PodName("default", pod)),
        Map.of(Token.of(token), new PhysicalId(chip)));
  }

  private static Holding entry(String pod, int token, int chip) {
    return new Holding(new Owner(pod, "main"), Set.of(Token.of(token)), Optional.of(chips(chip)));
  }

  private static ListedPod listed(String pod, int token) {
    return new ListedPod(new PodName("default", pod), Map.of("main", Set.of(Token.of(token))));
  }

  private static Set<PhysicalId> chips(int... ids) {
    return IntStream.of(ids).mapToObj(PhysicalId::new).collect(toSet());
  }
}
