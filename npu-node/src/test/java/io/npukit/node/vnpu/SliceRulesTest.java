package io.npukit.node.vnpu;

import static io.npukit.node.vnpu.SliceRules.Action.DESTROY;
import static io.npukit.node.vnpu.SliceRules.Action.FORGET;
import static io.npukit.node.vnpu.SliceRules.Action.RECORD;
import static io.npukit.node.vnpu.SliceRules.Action.RESTORE;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Vnpu;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.Aliases;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.PodFacts.Stage;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Tenancy;
import io.npukit.node.ledger.Token;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SliceRulesTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final PhysicalId CHIP = new PhysicalId(0);
  private static final PodName POD = new PodName("default", "job");
  private static final Vnpu IDLE = vnpu(100, "vir02", false);
  private static final Slice OURS =
      new Slice(IDLE.id(), CHIP, "vir02", OptionalInt.empty(), "uid", POD, true);
  private static final long LATER = 3_600_000;

  private Tenancy tenancy =
      Tenancy.of(Ledger.EMPTY).withPods(List.of(), START).withListing(List.of(), START);
  private Slices slices = Slices.of(List.of(OURS), START);
  private Optional<Integer> processes = Optional.of(0);

  @Test
  void anOrphanIsSparedForTenSeconds() {
    assertThat(actions(9_999, IDLE)).isEmpty();
    assertThat(actions(10_000, IDLE)).containsExactly(DESTROY);
  }

  @ParameterizedTest
  @EnumSource(names = {"WAITING", "STARTED"})
  void aLivePodKeepsItsVnpuUnopenedAndGetsItBackAfterAReboot(Stage stage) {
    show(stage);

    assertThat(actions(LATER, IDLE)).isEmpty();
    assertThat(actions(LATER)).containsExactly(RESTORE);
  }

  @Test
  void anEndedPodKeepsItsVnpuOnlyWhileTheKubeletListsIt() {
    show(Stage.ENDED);
    assertThat(actions(LATER, IDLE)).containsExactly(DESTROY);

    tenancy =
        tenancy.withListing(
            List.of(new ListedPod(POD, Map.of("main", Set.of(Token.core(0))))), START);
    assertThat(actions(LATER, IDLE)).isEmpty();
  }

  @Test
  void nothingIsDestroyedOrForgottenWhileASourceCannotBeRead() {
    Tenancy readable = tenancy;
    tenancy = readable.withoutListing();
    assertThat(actions(LATER, IDLE)).as("pod resources").isEmpty();

    tenancy = readable.withoutCheckpoint();
    assertThat(actions(LATER, IDLE)).as("checkpoint").isEmpty();

    tenancy = Tenancy.of(Ledger.EMPTY).withListing(List.of(), START);
    assertThat(actions(LATER, IDLE)).as("API server").isEmpty();
    assertThat(actions(LATER)).as("API server").isEmpty();

    tenancy = readable;
    processes = Optional.empty();
    assertThat(actions(LATER, IDLE)).as("process list").isEmpty();
  }

  @Test
  void aVnpuThatAContainerUsesStays() {
    assertThat(actions(LATER, vnpu(100, "vir02", true))).isEmpty();
  }

  @Test
  void aProcessSparesTheOrphansUnlessAnotherVnpuMayExplainIt() {
    Vnpu other = vnpu(101, "vir02", false);
    processes = Optional.of(1);
    assertThat(actions(LATER, IDLE)).isEmpty();
    assertThat(actions(LATER, IDLE, other)).containsExactly(DESTROY);

    slices = slices.with(slice(other, "gone"), START);
    assertThat(actions(LATER, IDLE, other)).isEmpty();
  }

  @Test
  void aVnpuWithoutARecordIsLeftAlone() {
    slices = Slices.of(List.of(), START);

    assertThat(actions(LATER, IDLE)).isEmpty();
  }

  @Test
  void aStrangerUnderOurIdIsNeitherDestroyedNorAdopted() {
    Vnpu stranger = vnpu(100, "vir04", false);
    show(Stage.STARTED, stranger.id());
    assertThat(actions(LATER, stranger)).isEmpty();

    show(Stage.ENDED, stranger.id());
    assertThat(actions(LATER, stranger)).containsExactly(FORGET);
  }

  @Test
  void aCreationThatTimedOutIsAwaitedForFiveMinutesFromItsLastTry() {
    assertThat(actions(0)).containsExactly(FORGET);

    slices = slices.with(OURS.unmade(), START.plusSeconds(100));
    assertThat(actions(399_999)).isEmpty();
    assertThat(actions(399_999, IDLE)).containsExactly(RECORD);
    assertThat(actions(400_000)).containsExactly(FORGET);
  }

  @Test
  void aDestructionComesBeforeTheRestorationThatMayNeedItsRoom() {
    Vnpu orphan = vnpu(101, "vir04", false);
    slices = slices.with(slice(orphan, "gone"), START);
    show(Stage.STARTED);

    assertThat(actions(LATER, orphan)).containsExactly(DESTROY, RESTORE);
  }

  @ParameterizedTest
  @CsvSource({
    "STARTED, 0, 2, true, another plugin served it",
    "STARTED, 0, 0, true, another plugin served it and the kubelet has not been read",
    "WAITING, 0, 2, false, we are serving it and its annotation is a copy",
    "STARTED, 0, 8, false, it has the chip whole",
    "STARTED, 1, 2, false, it has cores of another chip",
    "ENDED, 0, 0, false, it is over"
  })
  void theVnpuThatAPodNamesBecomesOursOnlyIfItReallyHasIt(
      Stage stage, int chip, int cores, boolean adopted, String why) {
    slices = Slices.of(List.of(), START);
    show(stage, IDLE.id());
    Map<Token, PhysicalId> pairs = new HashMap<>();
    IntStream.range(0, cores).forEach(core -> pairs.put(Token.core(core), new PhysicalId(chip)));
    if (cores > 0) {
      tenancy =
          tenancy.granted(
              new Grant(Optional.of(new Owner("uid", "main")), Optional.of(POD), pairs), START);
    }

    assertThat(actions(0, IDLE)).as(why).isEqualTo(adopted ? List.of(RECORD) : List.of());
  }

  @Test
  void aPodThatHasAVnpuAdoptsNoSecond() {
    Vnpu other = vnpu(101, "vir02", false);
    show(Stage.STARTED, other.id());

    assertThat(actions(LATER, IDLE, other)).isEmpty();
  }

  private void show(Stage stage, VnpuId... named) {
    tenancy =
        tenancy.withPods(
            List.of(new PodFacts("uid", POD, stage, 0, Set.of(), Set.of(), Set.of(named))), START);
  }

  private List<SliceRules.Action> actions(long millis, Vnpu... present) {
    Instant now = START.plusMillis(millis);
    Occupancy occupancy = tenancy.occupancy(Aliases.cores(Set.of(CHIP, new PhysicalId(1)), 8));
    return new SliceRules(
            CHIP,
            List.of(present),
            processes,
            slices,
            occupancy,
            tenancy.idleness(occupancy, now),
            now)
        .steps().stream().map(SliceRules.Step::action).toList();
  }

  private static Slice slice(Vnpu vnpu, String pod) {
    return new Slice(
        vnpu.id(), CHIP, vnpu.template(), vnpu.group(), pod, new PodName("default", pod), true);
  }

  private static Vnpu vnpu(int id, String template, boolean used) {
    return new Vnpu(new VnpuId(id), template, OptionalInt.empty(), used);
  }
}
