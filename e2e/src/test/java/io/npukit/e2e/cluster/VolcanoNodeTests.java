package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static io.npukit.e2e.cluster.VolcanoScheduler.TYPE;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.ChipSet;
import io.npukit.e2e.cluster.VolcanoScheduler.Decision;
import io.npukit.kube.KubeException;
import io.npukit.volcano.PodAnnotations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Volcano mode under a real kubelet. {@link RealNodeIT} runs these on its guest, which saves a
 * boot.
 *
 * <p>Chips are compared with the scheduler's own record: the plugin could have rewritten an
 * annotation to fit a wrong choice.
 */
abstract class VolcanoNodeTests extends ScheduledNodeTests {
  private final Map<String, Decision> decisions = new HashMap<>();

  VolcanoNodeTests(TestCluster cluster, GuestPlugin plugin) {
    super(cluster, plugin);
  }

  @Test
  void eightPodsBoundAtOnceEachGetTheirOwnChip() throws Exception {
    List<Pod> pods = IntStream.range(0, 8).mapToObj(i -> oneChip("eight-" + i).create()).toList();

    bindAtOnceAgainstPredicateTime(pods);

    assertEachHasItsClaim(pods);
    assertThat(scheduler.awaitUsableNode().free()).isEmpty();
  }

  @Test
  void podsOfAnyShapeGetTheirOwnChipsThoughThePluginIsKilledBetweenThem() throws Exception {
    List<Pod> before = List.of(oneChip("before-0").create(), oneChip("before-1").create());
    bindAtOnceAgainstPredicateTime(before);
    awaitAdmission(before);
    killAndRestartThePlugin();

    // The first container inherits two chips of the init container, and the second the third.
    Pod shaped =
        new PodManifest(cluster, "shaped")
            .forVolcano()
            .initContainer("prepare", 3)
            .container("first", 2)
            .container("second", 2)
            .create();
    Pod beside = oneChip("beside").create();
    bindAtOnceAgainstPredicateTime(List.of(shaped, beside));
    awaitAdmission(List.of(shaped, beside));
    killAndRestartThePlugin();

    Pod after = oneChip("after").create();
    bind(after);

    assertEachHasItsClaim(List.of(before.get(0), before.get(1), shaped, beside, after));
    assertThat(chipsSeenBy(shaped.container("first"))).hasSize(2);
    assertThat(chipsSeenBy(shaped.container("prepare")))
        .hasSize(3)
        .isSubsetOf(decisions.get("shaped").chips());
    assertThat(scheduler.awaitUsableNode().free()).isEmpty();
  }

  @Test
  void podsThatTheKubeletRejectsLendTheirClaimsToNobodyAndFreeTheirChips() throws Exception {
    // The kubelet checks kernel settings before it asks for devices, and CPUs after.
    Pod neverServed = oneChip("forbidden").withForbiddenSysctl().create();
    Pod served = oneChip("too-big").withTooManyCpus().create();
    Pod good = oneChip("good").create();

    // The rejected pods come first in both orders, so that any guess would fall on one of them.
    List<Pod> pods = List.of(neverServed, served, good);
    decide(pods);
    bindAtOnce(pods);

    assertEachHasItsClaim(List.of(good));
    assertRejected(neverServed, "SysctlForbidden");
    assertRejected(served, "OutOfcpu");
    assertThat(scheduler.awaitUsableNode().free()).hasSize(7);

    List<Pod> heirs = List.of(oneChip("heir-0").create(), oneChip("heir-1").create());
    bindAtOnceAgainstPredicateTime(heirs);

    assertThat(claimsOf(heirs)).isEqualTo(claimsOf(List.of(neverServed, served)));
    assertEachHasItsClaim(heirs);
  }

  @Test
  void aKubeletRestartLeavesPodsTheirChipsAndTheNextPodGetsItsOwn() throws Exception {
    Pod survivor = oneChip("outlives-kubelet").create();
    bind(survivor);
    assertEachHasItsClaim(List.of(survivor));
    String container = survivor.field(".status.containerStatuses[0].containerID");

    cluster.node().restartKubelet();
    plugin.awaitNewKubelet();
    Pod newcomer = oneChip("after-kubelet").create();
    bind(newcomer);

    assertEachHasItsClaim(List.of(newcomer, survivor));
    survivor.main().awaitHeartbeat();
    assertThat(survivor.field(".status.containerStatuses[0].containerID")).isEqualTo(container);
    assertThat(scheduler.awaitUsableNode().free()).hasSize(6);
  }

  private PodManifest oneChip(String name) {
    return new PodManifest(cluster, name).forVolcano().container(Pod.MAIN, 1);
  }

  private void killAndRestartThePlugin() {
    plugin.kill();
    plugin.ensureRunningForVolcano();
  }

  private void bind(Pod pod) throws KubeException {
    decide(List.of(pod));
    scheduler.bind(decisions.get(pod.name()));
  }

  /** The pod that the kubelet admits first has the latest {@code predicate-time}. */
  private void bindAtOnceAgainstPredicateTime(List<Pod> pods) throws KubeException {
    List<Pod> reversed = new ArrayList<>(pods);
    Collections.reverse(reversed);
    decide(reversed);
    bindAtOnce(pods);
  }

  private void decide(List<Pod> pods) throws KubeException {
    scheduler
        .decide(pods.stream().map(Pod::name).toList())
        .forEach(decision -> decisions.put(decision.pod(), decision));
  }

  /** Holds the kubelet still, so that every claim is pending when it admits the first pod. */
  private void bindAtOnce(List<Pod> pods) throws KubeException {
    cluster.inGuest("kill -STOP $(cat /run/kubelet.pid)");
    try {
      for (Pod pod : pods) {
        scheduler.bind(decisions.get(pod.name()));
      }
    } finally {
      cluster.inGuest("kill -CONT $(cat /run/kubelet.pid)");
    }
  }

  private static void awaitAdmission(List<Pod> pods) {
    for (Pod pod : pods) {
      patiently(pod.name() + " to be admitted")
          .until(() -> !pod.field(".status.startTime").isEmpty());
    }
  }

  private static void assertRejected(Pod pod, String reason) {
    pod.awaitPhase("Failed");
    assertThat(pod.field(".status.reason")).isEqualTo(reason);
  }

  private void assertEachHasItsClaim(List<Pod> pods) throws Exception {
    for (Pod pod : pods) {
      ChipSet claim = decisions.get(pod.name()).chips();
      pod.awaitPhase("Running");
      List<Integer> seen = new ArrayList<>();
      for (String name : pod.containerNames()) {
        pod.container(name).awaitReport();
        seen.addAll(chipsSeenBy(pod.container(name)));
      }
      assertThat(seen).as("the chips in " + pod.name()).containsExactlyInAnyOrderElementsOf(claim);

      Map<String, String> annotations =
          patiently(pod.name() + " to be marked as served")
              .until(() -> scheduler.annotations(pod.name()), PodAnnotations::isServed);
      for (String key : List.of(TYPE.resource(), PodAnnotations.REAL, PodAnnotations.KUBELET_IDS)) {
        assertThat(TYPE.parse(annotations.getOrDefault(key, "")))
            .as("%s of %s", key, pod.name())
            .isEqualTo(claim);
      }
    }
  }

  /** Returns the chips in the container's variable, having checked that /dev has just those. */
  private static List<Integer> chipsSeenBy(Container container) {
    List<Integer> chips = container.visibleChips();
    assertThat(container.devices())
        .as("the devices in %s/%s", container.pod(), container.name())
        .containsExactlyInAnyOrderElementsOf(
            GuestDriver.nodesFor(chips.stream().mapToInt(Integer::intValue)));
    return chips;
  }

  private ChipSet claimsOf(List<Pod> pods) {
    return pods.stream()
        .map(pod -> decisions.get(pod.name()).chips())
        .reduce(ChipSet.of(), ChipSet::union);
  }
}
