package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.ScriptedPool.NEW;
import static io.npukit.e2e.operator.ScriptedPool.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.volcano.AuditLog;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import java.time.Duration;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What outlives an operator process, and what a new one does. */
class OperatorRestartIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.stopped();

  private static final String LEASE =
      "/apis/coordination.k8s.io/v1/namespaces/npukit/leases/npukit-operator";

  @Test
  void aDrainTimesOutAtItsFirstDeadlineThoughTheOperatorRestarts() {
    rig.operator().start();
    ScriptedPool pool =
        ScriptedPool.ready(rig, "late", 1, "upgrade: {drainTimeoutSeconds: 6, reboot: Automatic}");
    String job = rig.startJob("endless", "late-1");
    pool.want(NEW);
    rig.awaitBlocked("late-1", "WaitingForPods");

    rig.operator().start();

    assertThat(rig.awaitBlocked("late-1", "DrainTimedOut")).contains("default/endless");
    assertThat(
            rig.history().stream()
                .filter(state -> state.metadata().name().equals("late-1"))
                .flatMap(state -> state.status().deadline().stream())
                .distinct())
        .hasSize(1);
    assertThat(pool.awaitProgress("NodeFailed")).contains("late-1");
    assertThat(pool.node(1).journal("")).isEmpty();
    assertThat(rig.api().find(job)).isPresent();

    pool.want(OLD);
    pool.awaitAll(OLD);
  }

  @Test
  void aReconciledClusterGetsNoWritesFromARunningOperatorNorFromANewOne() {
    rig.operator().start();
    rig.applyCluster("{exporter: {enabled: true}, runtime: {integration: RuntimeClass}}");
    ScriptedPool pool = ScriptedPool.ready(rig, "still", 2, "hccn: {observe: true}");
    pool.want(NEW);
    pool.awaitAll(NEW);
    // A new operator begins to read the DeviceClasses only in its first pass.
    rig.applyPool("still-dra", "devices: {owner: DRA}");
    rig.awaitPool(
        "still-dra",
        "ready with its classes",
        it ->
            it.status().components().stream()
                .map(Component::state)
                .toList()
                .equals(Collections.nCopies(3, Component.State.READY)));
    rig.awaitCondition(Kind.CLUSTER, Names.CLUSTER, "Ready", true);
    rig.awaitCondition(Kind.POOL, "still", "Ready", true);
    rig.await(
        "the checks to go",
        () -> pool.nodes().stream().allMatch(node -> node.pods(Part.CHECK).isEmpty()));
    rig.operator().stop();
    int before = rig.requests(OperatorRig.OPERATOR_USER).size();

    rig.operator().start();
    rig.await(
        "the controllers",
        () -> rig.operator().process().output().contains("controllers are running"));

    // Longer than the period in which it looks at everything again.
    rig.holdsFor(Duration.ofSeconds(23), "it runs", rig.operator()::isRunning);
    assertThat(
            rig.requests(OperatorRig.OPERATOR_USER).stream()
                .skip(before)
                .map(AuditLog.Request::summary))
        .isNotEmpty()
        .allMatch(summary -> summary.matches("(get|list|watch) .*"));
  }

  @Test
  void aSecondOperatorStandsByUntilTheFirstHandsOver() {
    rig.operator().start("-leaderElect=true");
    ScriptedPool pool = ScriptedPool.ready(rig, "led", 1, "");
    OperatorProcess second = rig.operator().another();
    second.start("-leaderElect=true");
    try {
      rig.await("the second to start", () -> second.log().contains("Waiting to be the leader"));
      pool.want(NEW);
      pool.awaitAll(NEW);
      assertThat(second.log()).doesNotContain("controllers are running");
      String first = KubeJson.text(rig.api().get(LEASE), "spec", "holderIdentity");

      rig.operator().stop();

      assertThat(KubeJson.text(rig.api().get(LEASE), "spec", "holderIdentity")).isNotEqualTo(first);
      rig.await("the second to lead", () -> second.log().contains("controllers are running"));
      pool.want(OLD);
      pool.awaitAll(OLD);
    } finally {
      second.kill();
    }
  }
}
