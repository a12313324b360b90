package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.e2e.volcano.BoundPod.visible;
import static io.npukit.e2e.volcano.Recorded.envs;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.Allocation;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The API server is gone, out of reach, or has other writers. */
class OutageIT {
  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @Test
  void whileTheApiServerIsDownTheKubeletIsServedAndAfterwardsAllCatchesUp() throws Exception {
    node.server910().serve();
    node.kubelet().ignorePreferences();
    BoundPod running = node.bind("running", 0);
    running.run();
    running.awaitServed(0);
    BoundPod waiting = node.bind("waiting", 1, 2);
    node.deviceInfo.awaitFree(3, 4, 5, 6, 7);
    int before = node.deviceInfo.history().size();

    node.plane().stopApiServer();
    try {
      node.driver().raise(0, SEPARATE);
      node.rig.awaitUnhealthy(7);
      assertThat(node.kubelet().admit(waiting.id(), waiting.containers()).get("main"))
          .isEqualTo(Allocation.ofEnv(ids(6, 5), envs("1,2")));
      node.driver().recover(0, SEPARATE);
      node.driver().raise(3, SEPARATE);
      node.rig.awaitUnhealthy(3);
    } finally {
      node.plane().startApiServer();
    }

    waiting.awaitServed(1, 2);
    assertThat(node.deviceInfo.awaitUnhealthy(3).free()).containsExactly(4, 5, 6, 7);
    assertThat(node.deviceInfo.historyAfter(before))
        .allSatisfy(version -> assertThat(version.free()).doesNotContain(0, 1, 2));
    running.finish();
    node.deviceInfo.awaitFree(0, 4, 5, 6, 7);
  }

  @Test
  void aPodThatCannotBeLookedUpIsRefusedAndNotGivenAnotherPodsChips() throws Exception {
    node.server910().serve();
    BoundPod known = node.bind("known", 0);
    node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6, 7);
    node.link.cut();

    node.bind("unseen", 1).assertRefused();

    assertThat(visible(known.run())).containsExactly(0);
  }

  @ParameterizedTest
  @EnumSource
  void aLateAnnotationDoesNotHitANewPodOfTheSameName(Role role) throws Exception {
    node.server910().under(role).serve();
    BoundPod old = node.bind("job", 0, 1);
    BoundPod witness = node.bind("witness", 2);
    node.deviceInfo.awaitFree(3, 4, 5, 6, 7);
    node.link.cut();
    assertThat(visible(old.run())).containsExactlyInAnyOrder(0, 1);
    assertThat(visible(witness.run())).containsExactly(2);
    old.remove();
    BoundPod heir = node.bind("job", 4, 5);
    Map<String, String> asBound = heir.annotations();

    node.link.mend();

    witness.awaitServed(2);
    node.deviceInfo.awaitFree(0, 1, 3, 6, 7);
    assertThat(heir.annotations()).isEqualTo(asBound);
    assertThat(visible(heir.run())).containsExactlyInAnyOrder(4, 5);
    heir.awaitServed(4, 5);
  }

  @Test
  void anUpdateThatRacesWithOtherWritersIsRepeatedAndLosesNothingOfTheirs() throws Exception {
    node.server910().under(Role.V3_0).serve();
    BoundPod pod = node.bind("job", 6);
    node.deviceInfo.awaitFree(0, 1, 2, 3, 4, 5, 7);
    Map<String, String> theirs = new HashMap<>();

    assertThat(visible(node.kubelet().admit(pod.id(), pod.containers()).get("main")))
        .containsExactly(6);
    for (int write = 0; write < 50; write++) {
      theirs.put("note-" + write, "kept");
      pod.annotate(Map.of("note-" + write, "kept"));
      pod.setStatus(Map.of("message", "step " + write));
    }

    assertThat(pod.awaitServed(6)).containsAllEntriesOf(theirs);
  }
}
