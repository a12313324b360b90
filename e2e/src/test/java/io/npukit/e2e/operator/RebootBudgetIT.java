package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.ScriptedPool.NEW;
import static io.npukit.e2e.operator.ScriptedPool.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Step;
import io.npukit.testkit.host.HostFolder;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The cluster's bounds on reboots. */
class RebootBudgetIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  private static final String AUTOMATIC =
      "upgrade: {reboot: Automatic, maxUnavailable: 100%}\nrecovery: {policy: Automatic}";

  @Test
  void noNodeIsTakenOutUntilAWindowOpens() {
    rig.applyCluster(window(LocalTime.now(ZoneOffset.UTC).plusHours(6)));
    ScriptedPool pool = ScriptedPool.ready(rig, "window", 1, AUTOMATIC);
    pool.node(1).setNeedsReboot(true);

    pool.want(NEW);

    rig.awaitBlocked("window-1", "OutsideWindow");
    assertThat(pool.mostCordoned()).isZero();
    rig.applyCluster(window(LocalTime.now(ZoneOffset.UTC).minusMinutes(5)));
    pool.awaitAll(NEW);
    assertThat(pool.node(1).reboots()).isEqualTo(1);
  }

  @Test
  void upgradesAndRecoveriesOfAllPoolsShareOneBudget() {
    rig.applyCluster("");
    ScriptedPool upgraded = ScriptedPool.ready(rig, "upgraded", 1, AUTOMATIC);
    ScriptedNode slow = upgraded.node(1);
    ScriptedNode sick = ScriptedPool.ready(rig, "sick", 1, AUTOMATIC).node(1);
    slow.setNeedsReboot(true);
    slow.setBootHeld(true);
    upgraded.want(NEW);
    rig.awaitStep(slow.name(), Step.REBOOTING);

    sick.silenceChips(1, HostFolder.Until.REBOOT);

    rig.awaitBlocked(sick.name(), "RebootBudget");
    slow.setBootHeld(false);
    rig.awaitReady(sick.name(), OLD);
    upgraded.awaitAll(NEW);
    assertThat(sick.reboots()).isEqualTo(1);
    assertThat(ScriptedPool.mostAtOnce(rig, List.of(slow, sick), Set.of(Step.REBOOTING)))
        .isEqualTo(1);
  }

  @Test
  void aNodeThatKeepsFailingIsNotRebootedPastItsCap() {
    rig.applyCluster("rebootBudget: {maxPerNode: 1}");
    ScriptedNode node = ScriptedPool.ready(rig, "capped", 1, AUTOMATIC).node(1);
    node.silenceChips(1, HostFolder.Until.REBOOT);
    rig.await("a reboot", () -> node.reboots() == 1, node.name());
    rig.await("its end", () -> rig.steps(node.name()).contains(Step.UNCORDONING), node.name());

    node.silenceChips(1, HostFolder.Until.REBOOT);

    assertThat(rig.awaitBlocked(node.name(), "TooManyReboots")).contains("maxPerNode");
    assertThat(node.reboots()).isEqualTo(1);
    node.silenceChips(0, HostFolder.Until.REBOOT);
    rig.awaitReady(node.name(), OLD);
  }

  @Test
  void recoveryHaltsWhileManyNodesFailTogether() {
    rig.applyCluster("");
    ScriptedPool pool = ScriptedPool.ready(rig, "epidemic", 3, "upgrade: {maxUnavailable: 3}");
    pool.nodes().forEach(node -> node.silenceChips(8, HostFolder.Until.REBOOT));
    pool.nodes().forEach(node -> rig.awaitBlocked(node.name(), "ChipsNotAnswering"));

    rig.patchPool("epidemic", "recovery: {policy: Automatic}");

    pool.nodes().forEach(node -> rig.awaitBlocked(node.name(), "RecoveryHalted"));
    rig.awaitCondition(Kind.CLUSTER, Names.CLUSTER, "RecoveryHalted", true);
    assertThat(pool.nodes()).map(ScriptedNode::reboots).containsOnly(0);

    pool.node(1).silenceChips(0, HostFolder.Until.REBOOT);
    pool.awaitAll(OLD);
    assertThat(pool.nodes()).map(ScriptedNode::reboots).containsExactly(0, 1, 1);
  }

  private static String window(LocalTime start) {
    return "rebootBudget: {windows: [{start: '%s', durationMinutes: 60}]}"
        .formatted(start.truncatedTo(ChronoUnit.MINUTES));
  }
}
