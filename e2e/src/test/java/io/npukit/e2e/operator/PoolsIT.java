package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.ScriptedPool.NEW;
import static io.npukit.e2e.operator.ScriptedPool.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Condition;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.host.SimulatedPackage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Which pool a node has, and what follows when that changes. */
@Execution(ExecutionMode.CONCURRENT)
class PoolsIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  @Test
  void twoPoolsRunTwoDriversAtOnce() {
    FolderNode older = rig.addNode("two-old", "two-a", HostFolder.builder("910-4"));
    FolderNode newer = rig.addNode("two-new", "two-b", HostFolder.builder("910-4"));

    rig.applyPool("two-a", rig.hostInstall(SimulatedPackage.driver(OLD), older));
    rig.applyPool("two-b", rig.hostInstall(SimulatedPackage.driver(NEW), newer));

    assertThat(rig.awaitReady("two-old", OLD).spec().pool()).isEqualTo("two-a");
    assertThat(rig.awaitReady("two-new", NEW).spec().pool()).isEqualTo("two-b");
    assertThat(older.loadedVersion()).contains(OLD);
    assertThat(newer.loadedVersion()).contains(NEW);
    rig.awaitCondition(Kind.POOL, "two-a", "Ready", true);
    assertThat(rig.pool("two-a").status().nodes()).isEqualTo(1);
  }

  @Test
  void aSecondSelectorLeavesTheOwnerAndTheDriverWhileOtherNodesCarryOn() {
    ScriptedPool pool = ScriptedPool.ready(rig, "owner", 2, "");
    pool.node(1).label("example.com/rack", "7");

    rig.applyPool(
        "rival", "nodeSelector: {example.com/rack: '7'}\n" + ScriptedPool.driver("24.1.0"));
    assertThat(rig.awaitCondition(Kind.NODE, "owner-1", "Assigned", false).message())
        .contains("owner, rival");
    pool.want(NEW);

    rig.awaitReady("owner-2", NEW);
    assertThat(rig.awaitBlocked("owner-1", "PoolOverlap")).contains("owner, rival");
    assertThat(rig.awaitCondition(Kind.POOL, "rival", "Conflict", true).message())
        .contains("owner-1");
    assertThat(rig.node("owner-1").spec().pool()).isEqualTo("owner");
    assertThat(pool.node(1).pods(Part.PLUGIN)).hasSize(1);
    assertThat(pool.installs()).containsExactly(0, 1);

    rig.api().delete(Kind.POOL.path("rival"));
    rig.awaitReady("owner-1", NEW);
  }

  @Test
  void aNodeThatNoPoolSelectsIsReportedAndKeepsItsDriver() {
    ScriptedNode node = ScriptedPool.ready(rig, "left", 1, "").node(1);

    node.label(ClusterAdmin.POOL_LABEL, "");

    assertThat(rig.awaitBlocked("left-1", "NoPool")).contains("No NPUPool selects this node");
    rig.awaitPool("left", "empty", pool -> pool.status().nodes() == 0);
    assertThat(node.journal("")).isEmpty();
    assertThat(node.isCordoned()).isFalse();
  }

  @Test
  void aBusyNodeThatMovesKeepsItsDriverAndPluginUntilItsUpgrade() {
    ScriptedNode node = ScriptedPool.ready(rig, "from", 1, "").node(1);
    rig.applyPool("to", ScriptedPool.driver(NEW));
    String job = rig.startJob("moving", "from-1");
    String plugin = Api.uidOf(node.pods(Part.PLUGIN).get(0));

    node.label(ClusterAdmin.POOL_LABEL, "to");

    assertThat(rig.awaitBlocked("from-1", "WaitingForPods")).contains("default/moving");
    assertThat(node.loadedVersion()).contains(OLD);
    assertThat(node.pods(Part.PLUGIN)).map(Api::uidOf).containsExactly(plugin);

    rig.finishJob(job);
    assertThat(rig.awaitReady("from-1", NEW).spec().pool()).isEqualTo("to");
    assertThat(node.pods(Part.PLUGIN))
        .map(Api::nameOf)
        .singleElement()
        .asString()
        .startsWith("npukit-plugin-to-");
  }

  @Test
  void aChangeToAnythingButWhatIsInstalledDrainsNoNode() {
    ScriptedPool pool = ScriptedPool.ready(rig, "cosmetic", 1, "");
    String job = rig.startJob("undisturbed", "cosmetic-1");

    rig.api().patch(Kind.POOL.path("cosmetic"), Api.yaml("metadata: {labels: {team: vision}}"));
    rig.patchPool(
        "cosmetic",
        """
        driver:
          version: 25.3.rc1
          packages: [{url: "https://localhost/moved.run", sha256: "%s"}]
        devices: {plugin: {image: "localhost/npukit:other"}}
        upgrade: {jobs: Evict}
        """
            .formatted("f".repeat(64)));

    rig.awaitNode(
        "cosmetic-1",
        "judged anew",
        node ->
            node.spec().driver().version().equals("25.3.rc1")
                && node.status().observedGeneration() == node.metadata().generation());
    rig.awaitCondition(Kind.POOL, "cosmetic", "Ready", true);
    assertThat(rig.steps("cosmetic-1")).doesNotContain(Step.PREPARING);
    assertThat(pool.mostCordoned()).isZero();
    assertThat(KubeJson.text(rig.api().get(job), "status", "phase")).isEqualTo("Running");
  }

  @Test
  void anUnreachableNodeKeepsItsObjectsAndResumesFromItsStep() {
    ScriptedPool pool = ScriptedPool.ready(rig, "outage", 1, "");
    ScriptedNode node = pool.node(1);
    String agents = "/apis/apps/v1/namespaces/npukit/daemonsets/npukit-agent-outage";
    String daemonSet = Api.uidOf(rig.api().get(agents));
    node.setGateClosed(true);
    pool.want(NEW);
    NpuNode before = rig.awaitStep("outage-1", Step.INSTALLING);

    node.setReady(false);

    rig.awaitBlocked("outage-1", "NodeNotReady");
    NpuNode.Status away = rig.node("outage-1").status();
    assertThat(away.step()).isEqualTo(Step.INSTALLING);
    assertThat(away.operation()).isEqualTo(before.status().operation());
    assertThat(ClusterAdmin.condition(away.conditions(), "Ready").status())
        .isEqualTo(Condition.Truth.UNKNOWN);

    node.setGateClosed(false);
    node.setReady(true);
    assertThat(rig.awaitReady("outage-1", NEW).metadata().uid()).isEqualTo(before.metadata().uid());
    assertThat(Api.uidOf(rig.api().get(agents))).isEqualTo(daemonSet);
    assertThat(pool.installs()).containsExactly(1);
  }

  @Test
  void aDeletedNodeTakesItsRecordAndFreesItsTurn() {
    ScriptedPool pool = ScriptedPool.ready(rig, "shrinking", 2, "");
    pool.node(1).setGateClosed(true);
    pool.node(2).label(Names.SKIP_UPGRADE, "true");
    pool.want(NEW);
    rig.awaitStep("shrinking-1", Step.INSTALLING);
    rig.awaitBlocked("shrinking-2", "Skipped");
    pool.node(2).label(Names.SKIP_UPGRADE, "");
    rig.awaitBlocked("shrinking-2", "WaitingForTurn");

    pool.node(1).remove();

    rig.awaitReady("shrinking-2", NEW);
    rig.await("the record to go", () -> rig.api().find(Kind.NODE.path("shrinking-1")).isEmpty());
  }
}
