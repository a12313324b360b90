package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.volcano.BoundPod.visible;
import static io.npukit.e2e.volcano.DeviceInfo.CONFIG;
import static io.npukit.e2e.volcano.Recorded.NO_SUPER_POD;
import static io.npukit.e2e.volcano.Recorded.deviceList;
import static io.npukit.e2e.volcano.Recorded.names;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The scheduler can trust the ConfigMap: it is early, fresh, and agrees with the idle count. */
class FreeListIT {
  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @Test
  void aNewNodeIsPublishedAtOnceAndAPodBoundBeforeThatIsServed() throws Exception {
    BoundPod early = node.server910().pod("early").asking(4).placedBlindly().bind();

    node.start("-listWatchPeriod=60");
    List<Integer> chips = visible(early.run()).stream().sorted().toList();

    assertThat(chips).isIn(List.of(0, 1, 2, 3), List.of(4, 5, 6, 7));
    int[] taken = chips.stream().mapToInt(id -> id).toArray();
    assertThat(early.awaitServed(taken)).containsEntry(NPU, names(taken));
    awaitFreeWithinHalfAPeriod(
        IntStream.range(0, 8).filter(id -> !chips.contains(id)).boxed().toList());
  }

  @Test
  void aBindingAndAnExitArePublishedWithoutWaitingForThePeriod() throws Exception {
    node.server910().serve("-listWatchPeriod=60");

    BoundPod finishing = node.bind("finishing", 0, 1);
    awaitFreeWithinHalfAPeriod(List.of(2, 3, 4, 5, 6, 7));
    finishing.run();
    BoundPod leaving = node.bind("leaving", 4, 5, 6, 7);
    leaving.run();
    awaitFreeWithinHalfAPeriod(List.of(2, 3));

    // The end of the other pod comes later in the same watch, so this has been seen by then.
    leaving.terminate();
    finishing.finish();
    awaitFreeWithinHalfAPeriod(List.of(0, 1, 2, 3));
    leaving.remove();
    awaitFreeWithinHalfAPeriod(List.of(0, 1, 2, 3, 4, 5, 6, 7));
  }

  @Test
  void updateTimeRisesWithEveryVersionEvenWhileItIsAheadOfTheClock() throws Exception {
    long ahead = Instant.now().plusSeconds(90).getEpochSecond();
    String config = DeviceInfo.config(deviceList("Ascend910"), ahead, NO_SUPER_POD);
    node.deviceInfo.create(DeviceInfoMap.LABELS, Map.of(CONFIG, config));
    node.server910().serve();

    for (int chip = 0; chip < 4; chip++) {
      node.driver().raise(chip, SEPARATE);
      node.deviceInfo.awaitUnhealthy(IntStream.rangeClosed(0, chip).toArray());
    }
    node.kill();
    node.driver().reset();
    node.serve();

    assertThat(node.deviceInfo.history())
        .hasSizeGreaterThanOrEqualTo(6)
        .extracting(DeviceInfo::updateTime)
        .allMatch(time -> time > ahead)
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void whileAChipInUseIsFaultyTheFreeCountEqualsTheIdleCountAndJobsStillStart() throws Exception {
    node.server910().serve();
    BoundPod victim = node.bind("victim", 0, 1);
    victim.run();

    node.driver().raise(0, SEPARATE);

    node.rig.awaitUnhealthy(0);
    List<Integer> free = node.deviceInfo.awaitUnhealthy(0).free();
    assertThat(free).hasSize(node.kubelet().allocatable(NPU) - 2).doesNotContain(0, 1);
    assertThat(free).as("the whole ring that is left").contains(4, 5, 6, 7);
    assertThat(visible(node.bind("next", 4, 5, 6, 7).run())).containsExactlyInAnyOrder(4, 5, 6, 7);
    victim.finish();
    node.deviceInfo.awaitFree(1, 2, 3);
  }

  @Test
  void whilePodsCannotBeListedTheirChipsStayTakenAlsoOverARestart() throws Exception {
    node.server910().under(Role.V3_0).serve();
    BoundPod running = node.bind("running", 0, 1);
    running.run();
    node.bind("waiting", 2);
    node.deviceInfo.awaitFree(3, 4, 5, 6, 7);
    int before = node.deviceInfo.history().size();

    node.account.grantAllButPods(Role.V3_0);
    node.awaitMore(1, "list pods 403");
    node.driver().raise(7, SEPARATE);
    assertThat(node.deviceInfo.awaitUnhealthy(7).free()).containsExactly(3, 4, 5, 6);
    node.kill();
    node.driver().recover(7, SEPARATE);
    node.start();
    node.awaitMore(1, "list pods 403");
    node.account.grant(Role.V3_0);

    node.deviceInfo.awaitFree(3, 4, 5, 6, 7);
    assertThat(node.deviceInfo.historyAfter(before))
        .allSatisfy(version -> assertThat(version.free()).doesNotContain(0, 1, 2));
  }

  @ParameterizedTest
  @EnumSource
  void aDeletedOrEditedConfigMapIsRepaired(Role role) throws Exception {
    node.server910().under(role).serve();
    node.bind("job", 0).run();
    node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6, 7);

    node.deviceInfo.delete();
    node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6, 7);
    node.deviceInfo.edit(CONFIG, node.deviceInfo.current().config().replace("910-1,", "910-0,"));

    assertThat(node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6, 7).hasValidCheckCode()).isTrue();
    assertThat(Admin.strings(node.deviceInfo.object(), "metadata", "labels"))
        .isEqualTo(DeviceInfoMap.LABELS);
  }

  private void awaitFreeWithinHalfAPeriod(List<Integer> chips) {
    Waits.atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> assertThat(node.deviceInfo.current().free()).isEqualTo(chips));
  }
}
