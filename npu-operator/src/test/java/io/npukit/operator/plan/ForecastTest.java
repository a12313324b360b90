package io.npukit.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.decide.PodClaims;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForecastTest {
  private final Scene scene = new Scene("Precompiled").node("n1");

  @Test
  void withoutAChangeNothingHappens() throws Exception {
    Plan plan = scene.job("train", "Job").plan(new Proposal());

    Plan.Node node = plan.nodes().get(0);
    assertThat(node.work()).isEqualTo(Plan.Work.NONE);
    assertThat(node.reboot()).isEqualTo(Plan.Reboot.NONE);
    assertThat(List.of(node.images(), node.waitsFor(), node.restarts(), node.blockers()))
        .allMatch(List::isEmpty);
    assertThat(plan.pools()).extracting(Plan.Pool::change).containsExactly(Plan.Change.UNCHANGED);
    assertThat(plan.workloads()).isEmpty();
  }

  @Test
  void byDefaultAnUpgradeWaitsForJobsAndForTheApprovalOfItsReboot() throws Exception {
    Plan.Node node = scene.job("train", "Job").plan(scene.pool("2.0", "")).nodes().get(0);

    assertThat(node.driver()).isEqualTo(new Plan.Transition("1.0", "2.0"));
    assertThat(node.images()).containsExactly("drivers:2.0-910b-kn1-os");
    assertThat(node.waitsFor()).containsExactly("team/train");
    assertThat(node.evicts()).isEmpty();
    assertThat(node.restarts()).singleElement().asString().endsWith("plugin-n1");
    assertThat(node.reboot()).isEqualTo(Plan.Reboot.EXPECTED);
    assertThat(node.needsApproval()).isTrue();
    assertThat(node.blockers()).isEmpty();
  }

  @Test
  void aPodIsEvictedWaitedForOrLeftAloneByWhatItsClaimsGiveIt() throws Exception {
    scene
        .claimant("npus", PodClaims.Use.NPUS)
        .claimant("doubted", PodClaims.Use.UNKNOWN)
        .claimant("gpus", PodClaims.Use.NO_NPUS);

    Plan.Node node = scene.plan(scene.pool("2.0", "upgrade: {jobs: Evict}")).nodes().get(0);

    assertThat(node.evicts()).containsExactly("team/npus");
    assertThat(node.waitsFor()).containsExactly("team/doubted");
  }

  @Test
  void aChangeToDraReplacesThePluginAloneAndNeedsTheApi() throws Exception {
    String pool = scene.pool("1.0", "devices: {owner: DRA}");

    Plan plan = scene.plan(pool);

    assertThat(plan.workloads())
        .containsExactly(new Plan.Workload("npukit-plugin-a", Plan.Change.CHANGED));
    assertThat(plan.pools().get(0).blockers()).isEmpty();
    assertThat(scene.withoutDra().plan(pool).pools().get(0).blockers())
        .map(Blocker::reason)
        .containsExactly("NoDraApi");
  }

  @Test
  void aRunPackageMayRebootAndThePolicyMayEvictAndApprove() throws Exception {
    Scene hosts = new Scene("HostInstall").node("n1").job("train", "Job");

    Plan plan = hosts.plan(hosts.pool("2.0", "upgrade: {jobs: Evict, reboot: Automatic}"));

    assertThat(plan.nodes())
        .extracting(Plan.Node::evicts, Plan.Node::waitsFor, Plan.Node::reboot)
        .containsExactly(tuple(List.of("team/train"), List.of(), Plan.Reboot.POSSIBLE));
    assertThat(plan.nodes()).noneMatch(Plan.Node::needsApproval);
  }

  @Test
  void canariesGoFirstTheRestInTurnsAndASkippedNodeNever() throws Exception {
    scene
        .node("n2")
        .node("n3")
        .node("n4", "canary: c")
        .node("n5", "'npukit.io/skip-upgrade': true");

    Plan plan =
        scene.plan(scene.pool("2.0", "upgrade: {maxUnavailable: 2, canarySelector: {canary: c}}"));

    assertThat(plan.nodes())
        .map(node -> node.name() + "=" + node.turn())
        .containsExactly("n4=1", "n1=2", "n2=2", "n3=3", "n5=0");
    assertThat(plan.nodes().get(4).blockers()).map(Blocker::reason).containsExactly("Skipped");
  }

  @Test
  void aPausedPoolTakesNoNodeOut() throws Exception {
    Plan plan = scene.plan(scene.pool("2.0", "upgrade: {paused: true}"));

    assertThat(plan.nodes())
        .extracting(Plan.Node::turn, Plan.Node::reboot)
        .containsExactly(tuple(0, Plan.Reboot.NONE));
    assertThat(plan.pools().get(0).blockers()).map(Blocker::reason).containsExactly("Paused");
  }

  @Test
  void aDaemonSetsNpuPodHoldsUpItsNodeAndTheQueue() throws Exception {
    Plan plan =
        scene.job("daemon", "DaemonSet").node("n2").job("train", "Job").plan(scene.pool("2.0", ""));

    assertThat(plan.nodes()).extracting(Plan.Node::turn).containsExactly(1, 0);
    assertThat(plan.nodes().get(0).blockers().get(0).message()).contains("team/daemon");
    assertThat(plan.pools().get(0).blockers())
        .containsExactly(new Blocker("NodesStayOut", "The queue waits for n1."));
  }

  @Test
  void aClosedWindowOnlyDelays() throws Exception {
    String window = "{days: [Sat], start: 22:30, durationMinutes: 60, timeZone: Asia/Shanghai}";

    Plan plan =
        scene.plan(
            scene.pool("2.0", "") + Scene.cluster("{rebootBudget: {windows: [" + window + "]}}"));

    assertThat(plan.nextWindow()).isEqualTo("2030-01-05T14:30:00Z");
    assertThat(plan.nodes().get(0).reboot()).isEqualTo(Plan.Reboot.EXPECTED);
  }

  @Test
  void aMirrorRestartsTheDaemonSetsButChangesNoDriver() throws Exception {
    Plan plan = scene.node("n2").plan(Scene.cluster("{registry: {mirrors: [{from: '*', to: m}]}}"));

    assertThat(plan.images())
        .containsExactly("m/drivers:1.0-910b-kn1-os", "m/drivers:1.0-910b-kn2-os", "m/npukit:1");
    assertThat(plan.imageGaps()).isEmpty();
    assertThat(plan.workloads()).hasSize(3).allMatch(it -> it.change() == Plan.Change.CHANGED);
    assertThat(plan.nodes()).allMatch(node -> node.work() == Plan.Work.NONE);
  }

  @Test
  void withoutNodesAnImageIsListedOnlyIfItsEntryDecidesTheTag() throws Exception {
    Scene empty = new Scene("Precompiled");
    String pool = empty.pool("2.0", "");

    Plan vague = empty.plan(pool);
    Plan exact = empty.plan(pool.replace("{sha256", "{chip: 310p, kernel: k, os: o, sha256"));

    assertThat(vague.images()).containsExactly("npukit:1");
    assertThat(vague.imageGaps()).singleElement().asString().contains("have not reported");
    assertThat(exact.images()).containsExactly("drivers:2.0-310p-k-o", "npukit:1");
    assertThat(exact.imageGaps()).isEmpty();
  }

  @Test
  void aDeletedPoolTakesItsPodsAndLeavesTheDriver() throws Exception {
    Proposal proposal = new Proposal();
    proposal.deletePool("a");

    Plan plan = scene.plan(proposal);

    assertThat(plan.nodes())
        .extracting(Plan.Node::pool, Plan.Node::work)
        .containsExactly(tuple(new Plan.Transition("a", ""), Plan.Work.NONE));
    assertThat(plan.nodes().get(0).restarts()).hasSize(2);
    assertThat(plan.workloads())
        .containsExactly(
            new Plan.Workload("npukit-agent-a", Plan.Change.DELETED),
            new Plan.Workload("npukit-plugin-a", Plan.Change.DELETED));
  }

  @Test
  void aSecondPoolOverTheSameNodesKeepsThemFromUpgrading() throws Exception {
    Plan plan = scene.plan(scene.pool("2.0", "") + scene.pool("3.0", "").replace("me: a", "me: b"));

    assertThat(plan.nodes().get(0).work()).isEqualTo(Plan.Work.NONE);
    assertThat(plan.nodes().get(0).blockers()).map(Blocker::reason).containsOnly("PoolOverlap");
  }

  @Test
  void settingUpTheRuntimeRestartsContainerd() throws Exception {
    Plan plan = scene.plan(Scene.cluster("{runtime: {integration: CDI, editConfig: true}}"));

    assertThat(plan.cluster()).isEqualTo(Plan.Change.CREATED);
    assertThat(plan.nodes().get(0).restarts()).contains("containerd");
    assertThat(plan.nodes().get(0).reboot()).isEqualTo(Plan.Reboot.NONE);
  }
}
