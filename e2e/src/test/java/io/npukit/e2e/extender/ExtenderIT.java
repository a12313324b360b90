package io.npukit.e2e.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.e2e.plugin.Rig;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The packaged extender between a real kube-scheduler and two packaged plugins. */
class ExtenderIT {
  private static final String OURS = "schedulerName: npukit";
  private static final String ON_SPLIT = OURS + ", nodeSelector: {host: split}";
  private static final String PREFERS_SPLIT =
      """
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
        {weight: 100, preference: {matchExpressions: [{key: host, operator: In, values: [split]}]}}]}}
      """;

  @RegisterExtension final Rig first = new Rig();
  @RegisterExtension final Rig second = new Rig();
  private Pods pods;
  private Worker split;
  private Worker whole;

  @Test
  void podsGoOnlyWhereThePluginHasALegalSetForThem(@TempDir Path folder) throws Exception {
    try (ControlPlane plane = ControlPlane.startApiServerAlone();
        KubeClient admin =
            KubeClient.connect(
                Credentials.ofAdmin(Optional.of(plane.kubeconfig()), Map.of()).orElseThrow());
        Deployed deployed = new Deployed(plane, folder)) {
      pods = new Pods(admin);
      split = new Worker("split", first, admin);
      whole = new Worker("whole", second, admin);
      try {
        start(plane, deployed);
        aPodOfFourAvoidsTwoAndTwoThoughTheStockSchedulerDoesNot();
        aBurstLeavesNoPodWithoutALegalSet();
        preemptionTakesOnlyVictimsThatLeaveALegalSet(plane);
        assertThat(deployed.output().lines())
            .noneMatch(line -> line.matches(".*npukit-scheduler.* cannot .*"));
      } catch (Exception | AssertionError e) {
        System.out.println(deployed.output() + plane.kubectl("get", "pods", "-o", "yaml"));
        throw e;
      }
    }
  }

  private void start(ControlPlane plane, Deployed deployed) throws Exception {
    plane.kubectl("create", "serviceaccount", "default");
    deployed.start();
    assertThat(deployed.readiness()).as("before it may list").isEqualTo(503);
    deployed.grantTheExtenderItsRoles();
    split.start(plane);
    whole.start(plane);
    deployed.launchScheduler(
        List.of("--kubeconfig=" + plane.kubeconfig(), "--leader-elect=false", "--secure-port=0"));
    await().atMost(Rig.PATIENCE.multipliedBy(2)).until(() -> deployed.readiness() == 200);
  }

  private void aPodOfFourAvoidsTwoAndTwoThoughTheStockSchedulerDoesNot() throws Exception {
    split.occupy("stays", 0, 4);
    split.occupy("leaves", 1, 5);

    pods.create("stock", 4, PREFERS_SPLIT);
    assertThat(pods.awaitNode("stock")).isEqualTo("split");
    pods.delete("stock");

    pods.create("confined", 4, ON_SPLIT);
    pods.awaitStatus("confined", "1 node(s) had enough free NPUs, but no legal set among them");
    pods.delete("confined");

    pods.create("four", 4, OURS + ", " + PREFERS_SPLIT);
    assertThat(pods.awaitNode("four")).isEqualTo("whole");
    assertThat(whole.admit("four", 4)).isIn(ChipSet.range(0, 4), ChipSet.range(4, 8));
  }

  /** With 3 and 3 chips free on one node and 4 on the other, the scheduler counts room for five. */
  private void aBurstLeavesNoPodWithoutALegalSet() throws Exception {
    split.end("leaves");
    await()
        .atMost(Rig.PATIENCE)
        .untilAsserted(() -> assertThat(split.freeList()).isEqualTo(ChipSet.of(1, 2, 3, 5, 6, 7)));
    List<String> burst = List.of("a", "b", "c", "d", "e");
    for (String pod : burst) {
      pods.create(pod, 2, OURS);
    }

    // No kubelet admits any of them before four are bound, and then they do in reverse.
    await().atMost(Rig.PATIENCE).until(() -> boundAmong(burst).size() >= 4);
    List<String> bound = boundAmong(burst);
    Collections.reverse(bound);
    for (String pod : bound) {
      ChipSet chips = (pods.nodeOf(pod).equals("split") ? split : whole).admit(pod, 2);
      assertThat(Machine.named("910-8").isLegal(chips)).as("%s has %s", pod, chips).isTrue();
    }
    String last = burst.stream().filter(pod -> !bound.contains(pod)).findFirst().orElseThrow();
    pods.awaitStatus(last, "no legal set among them");
    pods.delete(last);
  }

  /**
   * For four chips, the scheduler would rather end one pod of two on the split node, which has two
   * more free. Only victims on the other node can leave a ring.
   */
  private void preemptionTakesOnlyVictimsThatLeaveALegalSet(ControlPlane plane) throws Exception {
    plane.kubectl("create", "priorityclass", "urgent", "--value=1000");
    List<String> victims = new ArrayList<>(pods.names());

    pods.create("urgent", 4, OURS + ", priorityClassName: urgent");

    pods.awaitStatus("urgent", "\"nominatedNodeName\":\"whole\"");
    await().atMost(Rig.PATIENCE).until(() -> chipsOn("whole") == 4);
    victims.removeAll(pods.names());
    victims.forEach(whole.rig().kubelet::release);
    assertThat(pods.awaitNode("urgent")).isEqualTo("whole");
    assertThat(chipsOn("split")).isEqualTo(6);
  }

  private int chipsOn(String node) throws IOException {
    return pods.all().stream()
        .filter(pod -> Pods.nodeOf(pod).equals(node))
        .mapToInt(pod -> Pods.chipsOf(pod).size())
        .sum();
  }

  private List<String> boundAmong(List<String> names) throws IOException {
    List<String> bound = new ArrayList<>();
    for (String name : names) {
      if (!pods.nodeOf(name).isEmpty()) {
        bound.add(name);
      }
    }
    return bound;
  }
}
