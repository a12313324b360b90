package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.e2e.volcano.BoundPod.visible;
import static io.npukit.e2e.volcano.Recorded.KUBELET_IDS;
import static io.npukit.e2e.volcano.Recorded.REAL;
import static io.npukit.e2e.volcano.Recorded.names;
import static io.npukit.e2e.volcano.Waits.eventually;
import static io.npukit.testkit.kubelet.ContainerRequest.plain;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.PodResourcesApi;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code Allocate} names no pod, and yet each pod gets its own chips. */
class PodIdentityIT {
  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @ParameterizedTest(name = "the kubelet follows the preference: {0}")
  @ValueSource(booleans = {true, false})
  void podsOfOneSizeGetTheirOwnChipsInWhateverOrderTheyAreAdmitted(boolean steered)
      throws Exception {
    node.server910().serve();
    if (!steered) {
      node.kubelet().ignorePreferences();
    }
    List<BoundPod> pods =
        IntStream.range(0, 8).mapToObj(chip -> node.bind("job" + chip, chip)).toList();

    for (int chip : List.of(5, 7, 0, 6, 2, 4, 3, 1)) {
      Allocation answer = pods.get(chip).run();
      assertThat(visible(answer)).containsExactly(chip);
      if (steered) {
        assertThat(answer.deviceIds()).isEqualTo(ids(chip));
      }
    }

    for (int chip = 0; chip < 8; chip++) {
      assertThat(pods.get(chip).awaitServed(chip)).containsEntry(NPU, names(chip));
    }
  }

  @Test
  void aPodOfAnotherSchedulerGetsChipsThatNoPodHoldsOrWaitsFor() throws Exception {
    node.server910().serve();
    node.bind("running", 0, 1).run();
    BoundPod waiting = node.bind("waiting", 2, 3);
    BoundPod large = node.pod("large").asking(2).bind();
    BoundPod other = node.bind("other", 4, 5);
    node.deviceInfo.awaitFree();

    assertThat(visible(large.run())).containsExactlyInAnyOrder(6, 7);

    assertThat(large.awaitServed(6, 7)).containsEntry(NPU, names(6, 7));
    assertThat(visible(waiting.run())).containsExactlyInAnyOrder(2, 3);
    assertThat(visible(other.run())).containsExactlyInAnyOrder(4, 5);
  }

  @Test
  void aPodOfAnotherSchedulerLeavesAWaitingPodItsChipEvenWhenTheKubeletPicksThatId()
      throws Exception {
    node.server910().serve();
    node.kubelet().ignorePreferences();
    BoundPod waiting = node.bind("waiting", 7);
    BoundPod foreign = node.pod("foreign").asking(1).bind();

    Allocation answer = foreign.run();

    assertThat(answer.deviceIds()).isEqualTo(ids(7));
    assertThat(visible(answer)).hasSize(1).doesNotContain(7);
    int chip = visible(answer).get(0);
    assertThat(foreign.awaitServed(chip)).containsEntry(NPU, names(chip));
    assertThat(visible(waiting.run())).containsExactly(7);
    node.deviceInfo.awaitFree(IntStream.range(0, 7).filter(id -> id != chip).toArray());
  }

  @Test
  void namesOfOneCharacterAreServedAndNamesakesAreToldApart() throws Exception {
    node.server910().serve();
    BoundPod first = new PodDraft(node, "a", "p").placedOn(1).bind();
    BoundPod second = new PodDraft(node, "b", "p").placedOn(6).bind();

    assertThat(visible(second.run())).containsExactly(6);
    assertThat(visible(first.run())).containsExactly(1);

    first.awaitServed(1);
    second.awaitServed(6);
  }

  @Test
  void withoutPodResourcesTheOldestWaitingChoiceOfThatSizeIsServed() throws Exception {
    node.server910(kubelet -> kubelet.podResources(PodResourcesApi.ABSENT)).serve();
    PodDraft oldest = node.pod("z-oldest").placedOn(0, 1);
    PodDraft older = node.pod("y-older").placedOn(5);
    PodDraft newest = node.pod("x-newest").placedOn(3);
    BoundPod third = newest.bind();
    BoundPod second = older.bind();
    BoundPod first = oldest.bind();
    node.deviceInfo.awaitFree(2, 4, 6, 7);

    assertThat(visible(second.run())).containsExactly(5);
    assertThat(visible(third.run())).containsExactly(3);
    assertThat(visible(first.run())).containsExactlyInAnyOrder(0, 1);

    first.awaitServed(0, 1);
    second.awaitServed(5);
    third.awaitServed(3);
  }

  @ParameterizedTest
  @EnumSource
  void aPodRecreatedUnderItsNameGetsItsNewChips(Role role) throws Exception {
    node.server910().under(role).serve();
    BoundPod pod = node.bind("job", 0, 1);
    assertThat(visible(pod.run())).containsExactlyInAnyOrder(0, 1);
    pod.awaitServed(0, 1);

    for (int chip : List.of(4, 2, 6)) {
      pod.remove();
      pod = node.bind("job", chip, chip + 1);
      assertThat(visible(pod.run())).containsExactlyInAnyOrder(chip, chip + 1);
    }

    pod.awaitServed(6, 7);
    node.deviceInfo.awaitFree(0, 1, 2, 3, 4, 5);
  }

  @Test
  void aStalledWatchDoesNotLendTheClaimOfAPodThatIsBeingDeletedToItsNamesake() throws Exception {
    node.server910().serve();
    BoundPod old = node.bind("job", 0);
    old.terminate();
    node.bind("marker", 7, 6);
    node.deviceInfo.awaitFree(1, 2, 3, 4, 5);

    assertThat(visible(replaceUnseen(old, 4).run())).containsExactly(4);
  }

  @Test
  void aStalledWatchDoesNotLendTheClaimOfAPodThatHasWaitedLongToItsNamesake() throws Exception {
    node.server910().serve();
    BoundPod old = node.bind("job", 0);
    node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6, 7);
    BoundPod namesake = replaceUnseen(old, 4);

    // The plugin goes by its own clock, and shows nothing when the time has passed.
    Thread.sleep(5100);

    assertThat(visible(namesake.run())).containsExactly(4);
  }

  private BoundPod replaceUnseen(BoundPod old, int chip) {
    node.link.stallWatches();
    old.deleteAtOnce();
    return node.bind(old.id().name(), chip);
  }

  @Test
  void theChipsOfAPodThatIsDeletedRightAfterItsStartGoToTheNext() throws Exception {
    node.server910().serve();

    for (String name : List.of("first", "second", "third")) {
      BoundPod pod = node.bind(name, 0, 1);
      assertThat(visible(pod.run())).containsExactlyInAnyOrder(0, 1);
      pod.remove();
      node.deviceInfo.awaitFree(0, 1, 2, 3, 4, 5, 6, 7);
    }
  }

  @Test
  void podsThatHaveEndedButAreStillListedAreNotTakenForTheNewOne() throws Exception {
    node.server910(kubelet -> kubelet.listEndedPods().podResources(PodResourcesApi.V1ALPHA1_ONLY))
        .serve();
    BoundPod finished = node.bind("finished", 0);
    finished.run();
    finished.finish();
    // The kubelet rejects this one for another resource, before it asks the plugin.
    BoundPod rejected = node.bind("rejected", 1);
    node.kubelet().admit(rejected.id(), List.of(plain("main")));
    node.kubelet().finish(rejected.id().key());
    rejected.reportRejected();

    assertThat(visible(node.bind("next", 2).run())).containsExactly(2);

    assertThat(visible(node.bind("heir", 0, 1).run())).containsExactlyInAnyOrder(0, 1);
    node.deviceInfo.awaitFree(3, 4, 5, 6, 7);
    assertThat(rejected.annotations()).doesNotContainKey(REAL);
  }

  @Test
  void aRejectedPodThatIsListedAndStillPendingIsNotTakenForTheNewOne() throws Exception {
    node.server910(StandInKubelet.Builder::listEndedPods).serve();
    // The kubelet rejects it before it asks the plugin, and has yet to report that.
    BoundPod rejected = node.bind("rejected", 1);
    node.kubelet().admit(rejected.id(), List.of(plain("main")));
    node.kubelet().finish(rejected.id().key());
    BoundPod next = node.bind("next", 2);
    node.deviceInfo.awaitFree(0, 3, 4, 5, 6, 7);

    // A real kubelet's report follows within moments, whatever the plugin does.
    var report =
        CompletableFuture.runAsync(
            rejected::reportRejected,
            CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS));
    Allocation answer = next.run();
    report.join();

    assertThat(visible(answer)).containsExactly(2);
    next.awaitServed(2);
  }

  @Test
  void aKubeletThatLostItsCheckpointGetsEachPodsChipsAgain() throws Exception {
    node.server910().serve();
    BoundPod first = node.bind("first", 0, 1);
    BoundPod second = node.bind("second", 2, 3);
    BoundPod foreign = node.pod("foreign").asking(2).bind();
    first.run();
    second.run();
    List<Integer> foreignChips = visible(foreign.run());
    first.awaitServed(0, 1);
    second.awaitServed(2, 3);

    node.kubelet().restartWithoutCheckpoint();
    node.kubelet().awaitAllocatable(NPU, 8);
    node.kubelet().ignorePreferences("Ascend910-0", "Ascend910-1");

    assertThat(visible(second.run())).containsExactlyInAnyOrder(2, 3);
    assertThat(visible(foreign.run())).hasSameElementsAs(foreignChips);
    assertThat(visible(first.run())).containsExactlyInAnyOrder(0, 1);
    eventually(() -> assertThat(second.annotations()).containsEntry(KUBELET_IDS, names(0, 1)));
    node.driver().raise(2, SEPARATE);
    node.driver().raise(3, SEPARATE);
    node.rig.awaitUnhealthy(0, 1);
  }
}
