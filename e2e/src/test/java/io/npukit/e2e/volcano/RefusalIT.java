package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.volcano.BoundPod.visible;
import static io.npukit.e2e.volcano.Recorded.CONFIGURATION;
import static io.npukit.e2e.volcano.Recorded.KUBELET_IDS;
import static io.npukit.e2e.volcano.Recorded.REAL;
import static io.npukit.e2e.volcano.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.StandInKubelet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A claim that cannot be met fails its pod, with an Event that says why, and harms no other. */
class RefusalIT {
  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @Test
  void aChipThatIsInUseFaultyOrUnknownIsRefused() throws Exception {
    node.server910(StandInKubelet.Builder::listEndedPods).serve();
    BoundPod owner = node.bind("owner", 0);
    owner.run();
    node.driver().raise(3, SEPARATE);
    node.rig.awaitUnhealthy(3);

    assertRefused(node.bind("in-use", 0), 0);
    assertRefused(node.bind("faulty", 2, 3), 3);
    assertRefused(node.bind("unknown", 9), 9);

    node.deviceInfo.awaitFree(1, 2, 4, 5, 6, 7);
    assertThat(visible(node.bind("next", 2).run())).containsExactly(2);
    owner.awaitServed(0);
  }

  @Test
  void aCopyOfARunningPodDoesNotGetItsChips() throws Exception {
    node.server910().serve();
    BoundPod original = node.bind("original", 4, 5);
    original.run();
    BoundPod copy = node.pod("copy").placedOn(4, 5).annotated(original.awaitServed(4, 5)).bind();

    copy.assertRefused();

    awaitWarning(copy, 4);
    copy.reportRejected();
    node.deviceInfo.awaitFree(0, 1, 2, 3, 6, 7);
  }

  @Test
  void aPodThatThePluginRefusedIsNotTakenForTheNextWhileItIsStillPending() throws Exception {
    node.server910(StandInKubelet.Builder::listEndedPods).serve();
    node.bind("owner", 0).run();
    node.bind("refused", 0).assertRefused();

    BoundPod next = node.bind("next", 1);

    assertThat(visible(next.run())).containsExactly(1);
    next.awaitServed(1);
  }

  private static void assertRefused(BoundPod pod, int chip) {
    pod.assertRefused();
    awaitWarning(pod, chip);
    pod.reportRejected();
    assertThat(pod.annotations()).doesNotContainKeys(REAL, KUBELET_IDS, CONFIGURATION);
  }

  private static void awaitWarning(BoundPod pod, int chip) {
    eventually(
        () ->
            assertThat(pod.events())
                .anySatisfy(
                    event ->
                        assertThat(event)
                            .startsWith("Warning NPUClaimRefused: ")
                            .containsPattern("(Ascend910-|[Cc]hips? \\[?)" + chip + "\\b")));
  }
}
