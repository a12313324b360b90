package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.ScriptedPool.NEW;
import static io.npukit.e2e.operator.ScriptedPool.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Step;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A new driver version on its way through a pool. */
@Execution(ExecutionMode.CONCURRENT)
class RolloutIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  private static final Duration A_WHILE = Duration.ofSeconds(2);

  @Test
  void fiveNodesAreUpgradedOneAtATimeAndAPriorCordonIsKept() {
    ScriptedPool pool = ScriptedPool.ready(rig, "five", 5, "upgrade: {reboot: Automatic}");
    pool.nodes().forEach(node -> node.setNeedsReboot(true));
    pool.node(3).setCordoned(true);

    pool.want(NEW);

    pool.awaitAll(NEW);
    assertThat(pool.mostOut()).isEqualTo(1);
    assertThat(rig.mostCordoned(List.of("five-1", "five-2", "five-4", "five-5"))).isEqualTo(1);
    assertThat(pool.nodes())
        .map(ScriptedNode::isCordoned)
        .containsExactly(false, false, true, false, false);
    assertThat(pool.installs()).containsOnly(1);
    assertThat(pool.nodes()).map(ScriptedNode::reboots).containsOnly(1);
    assertThat(rig.steps("five-1"))
        .endsWith(
            Step.PREPARING,
            Step.QUEUED,
            Step.DRAINING,
            Step.RELEASING,
            Step.INSTALLING,
            Step.AWAITING_REBOOT,
            Step.REBOOTING,
            Step.VALIDATING,
            Step.UNCORDONING,
            Step.READY);
    assertThat(
            rig.awaitPool("five", "updated", it -> it.status().updatedNodes() == 5)
                .status()
                .unavailableNodes())
        .isZero();
  }

  @Test
  void aRebootIsAnnouncedAndOneApprovalGivesOneReboot() {
    ScriptedPool pool = ScriptedPool.ready(rig, "approved", 1, "");
    ScriptedNode node = pool.node(1);
    node.setNeedsReboot(true);
    String boot = bootIdOf(node);
    pool.want(NEW);
    String howTo = rig.awaitBlocked("approved-1", "ApprovalNeeded");
    assertThat(rig.events("approved-1"))
        .contains("RebootRequested: The new driver needs a reboot. " + howTo);
    rig.annotate("approved-1", Names.APPROVE_REBOOT, "true");
    rig.holdsFor(A_WHILE, "it waits", () -> node.reboots() == 0, "approved-1");

    rig.plane().kubectl(howTo.replaceFirst(".*kubectl ", "").split(" "));

    rig.awaitReady("approved-1", NEW);
    assertThat(bootIdOf(node)).isNotEqualTo(boot);
    pool.want(OLD);
    assertThat(rig.awaitBlocked("approved-1", "ApprovalNeeded")).isNotEqualTo(howTo);
    assertThat(node.reboots()).isEqualTo(1);
  }

  @Test
  void aFailedPodThatIsStillTerminatingHoldsUpTheInstallButAFinishedOneDoesNot() {
    ScriptedPool pool = ScriptedPool.ready(rig, "held", 1, "");
    String finished = rig.startJob("finished", "held-1");
    rig.finishJob(finished);
    String stuck = rig.startJob("stuck", "held-1");
    rig.api().patch(stuck, Api.yaml("metadata: {finalizers: [example.com/keep]}"));
    rig.api().patch(stuck + "/status", Api.yaml("status: {phase: Failed}"));
    rig.api().delete(stuck);

    pool.want(NEW);

    assertThat(rig.awaitBlocked("held-1", "WaitingForPods"))
        .isEqualTo("These pods hold NPUs: default/stuck.");
    rig.holdsFor(
        A_WHILE, "nothing is installed", () -> pool.node(1).journal("").isEmpty(), "held-1");
    rig.api().patch(stuck, Api.yaml("metadata: {finalizers: []}"));
    rig.awaitReady("held-1", NEW);
    assertThat(rig.api().find(finished)).isPresent();
  }

  @ParameterizedTest
  @CsvSource({"short, 25.5.0, 7, sees 7 of 8 chips", "stale, 25.3.RC1, 8, sees driver 25.3.RC1"})
  void aNodeStaysCordonedUnlessAPodSeesTheVersionAndEveryChip(
      String name, String version, int chips, String finding) {
    ScriptedPool pool = ScriptedPool.ready(rig, name, 1, "");
    ScriptedNode node = pool.node(1);
    node.setChecked(Optional.of(new Checked(version, chips, "")));

    pool.want(NEW);

    assertThat(rig.awaitBlocked(node.name(), "CheckFailed")).contains(finding);
    rig.awaitCondition(Kind.NODE, node.name(), "DriverReady", true);
    rig.holdsFor(A_WHILE, "it is cordoned", node::isCordoned, node.name());
    assertThat(rig.node(node.name()).status().step()).isEqualTo(Step.VALIDATING);
  }

  @Test
  void aPauseGivesADrainingNodeBackAndBeginsNoOther() {
    ScriptedPool pool = ScriptedPool.ready(rig, "paused", 1, "");
    String job = rig.startJob("long", "paused-1");
    pool.want(NEW);
    rig.await("the cordon", pool.node(1)::isCordoned, "paused-1");

    rig.patchPool("paused", "upgrade: {paused: true}");

    rig.awaitBlocked("paused-1", "Paused");
    pool.awaitProgress("Paused");
    rig.finishJob(job);
    rig.holdsFor(A_WHILE, "it serves", () -> !pool.node(1).isCordoned(), "paused-1");
    rig.patchPool("paused", "upgrade: {paused: false}");
    pool.awaitAll(NEW);
  }

  @Test
  void theOthersWaitForTheCanary() {
    ScriptedPool pool =
        ScriptedPool.ready(
            rig, "mine", 3, "upgrade: {maxUnavailable: 3, canarySelector: {canary: 'yes'}}");
    pool.node(3).label("canary", "yes");
    pool.node(3).setGateClosed(true);

    pool.want(NEW);

    rig.awaitStep("mine-3", Step.INSTALLING);
    rig.awaitBlocked("mine-1", "WaitingForTurn");
    rig.awaitBlocked("mine-2", "WaitingForTurn");
    assertThat(pool.awaitProgress("WaitingForCanaries")).contains("mine-3");
    assertThat(pool.mostOut()).isEqualTo(1);
    pool.node(3).setGateClosed(false);
    pool.awaitAll(NEW);
  }

  @Test
  void theFirstFailureStopsTheRolloutAndTheOldVersionRollsItBack() {
    ScriptedPool pool = ScriptedPool.ready(rig, "broken", 3, "");
    pool.nodes().forEach(node -> node.setFailingVersion(NEW));

    pool.want(NEW);

    String message = pool.awaitProgress("NodeFailed");
    ScriptedNode failed =
        pool.nodes().stream().filter(node -> message.contains(node.name())).findAny().orElseThrow();
    assertThat(rig.awaitBlocked(failed.name(), "InstallFailed")).contains("Dkms install failed");
    rig.patchPool("broken", "upgrade: {maxUnavailable: 3}");
    rig.holdsFor(A_WHILE, "no other begins", () -> pool.mostCordoned() == 1);
    assertThat(failed.isCordoned()).isTrue();

    pool.want(OLD);
    pool.awaitAll(OLD);
    assertThat(pool.nodes().stream().flatMap(node -> node.journal("").stream()))
        .containsExactly("driver-failed 25.5.0 Dkms install failed", "driver-installed 25.3.RC1");
    assertThat(pool.nodes()).noneMatch(ScriptedNode::isCordoned);
  }

  @Test
  void aFailedNodeGetsOneMoreAttemptWhenAnAdminAsks() {
    ScriptedPool pool = ScriptedPool.ready(rig, "retried", 1, "");
    pool.node(1).setFailingVersion(NEW);
    pool.want(NEW);
    rig.awaitStep("retried-1", Step.FAILED);
    pool.node(1).setFailingVersion("");

    rig.retry("retried-1");

    pool.awaitAll(NEW);
    assertThat(pool.node(1).journal("")).hasSize(2);
  }

  @Test
  void evictionTakesOnlyNpuPodsAndHonoursDisruptionBudgets() {
    ScriptedPool pool = ScriptedPool.ready(rig, "evicted", 1, "upgrade: {jobs: Evict}");
    String loose = rig.startJob("loose", "evicted-1");
    String guarded = rig.startJob("guarded", "evicted-1");
    rig.api()
        .apply(
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: web}
            spec: {nodeName: evicted-1, containers: [{name: main, image: localhost/web:1}]}
            ---
            apiVersion: policy/v1
            kind: PodDisruptionBudget
            metadata: {name: guard}
            spec: {minAvailable: 1, selector: {matchLabels: {job: guarded}}}
            """);
    String budget = "/apis/policy/v1/namespaces/default/poddisruptionbudgets/guard";
    rig.await(
        "the budget",
        () -> KubeJson.text(rig.api().get(budget), "status", "currentHealthy").equals("1"));

    pool.want(NEW);

    rig.await("an eviction", () -> rig.api().find(loose).isEmpty(), "evicted-1");
    rig.await(
        "the budget's refusal",
        () ->
            rig.requests(OperatorRig.OPERATOR_USER).stream()
                .anyMatch(request -> request.summary().equals("create pods/eviction 429")),
        "evicted-1");
    assertThat(rig.api().find(guarded)).isPresent();
    assertThat(pool.installs()).containsExactly(0);

    rig.api().delete(budget);
    pool.awaitAll(NEW);
    assertThat(rig.api().find(guarded)).isEmpty();
    assertThat(
            KubeJson.text(rig.api().get("/api/v1/namespaces/default/pods/web"), "status", "phase"))
        .isEqualTo("Running");
  }

  private static String bootIdOf(ScriptedNode node) {
    return KubeJson.text(rig.api().get(node.path()), "status", "nodeInfo", "bootID");
  }
}
