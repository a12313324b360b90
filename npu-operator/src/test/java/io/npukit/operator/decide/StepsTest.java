package io.npukit.operator.decide;

import static io.npukit.operator.decide.ModelCluster.NEW;
import static io.npukit.operator.decide.ModelCluster.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Mode;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The turns that take hours on a real cluster, or that are hard to bring about there. */
class StepsTest {
  private static final String AUTOMATIC =
      "upgrade: {reboot: Automatic}, recovery: {policy: Automatic}";
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final ModelCluster cluster = new ModelCluster();
  private final ModelNode node = cluster.add("a", OLD);

  @BeforeEach
  void beReady() {
    want(OLD, "");
    assertThat(node.status.step()).isEqualTo(Step.READY);
  }

  @Test
  void aJobIsWaitedForSevenDaysAndThenTheNodeIsGivenBackUnchanged() {
    node.startJob("training");
    want(NEW, "");

    cluster.settleAfter(Duration.ofDays(7).minus(SECOND));
    assertThat(node.blocker()).isEqualTo("WaitingForPods");
    cluster.settleAfter(SECOND);

    assertThat(node.blocker()).isEqualTo("DrainTimedOut");
    assertThat(node.unschedulable).isFalse();
    assertThat(node.journal).isEmpty();
  }

  @Test
  void aPodThatIsBoundJustAfterTheCordonIsWaitedFor() {
    runUntil(Step.RELEASING);

    node.startJob("late");
    cluster.settle();

    assertThat(node.blocker()).isEqualTo("WaitingForPods");
    assertThat(node.pods).containsKey(Part.PLUGIN.word());
    assertThat(node.journal).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"NPUS", "UNKNOWN"})
  void soIsOneThatMayHaveNpusThroughAClaim(PodClaims.Use use) {
    runUntil(Step.RELEASING);

    node.startClaimant("late", use);
    cluster.settle();

    assertThat(node.blocker()).isEqualTo("WaitingForPods");
    assertThat(node.pods).containsKey(Part.PLUGIN.word());
    assertThat(node.journal).isEmpty();
  }

  @Test
  void aRecoveryEvictsThePodOfAClaimAndHoldsItsRebootForOneInDoubt() {
    node.startClaimant("npus", PodClaims.Use.NPUS);
    node.startClaimant("doubted", PodClaims.Use.UNKNOWN);
    node.silent = 1;
    want(OLD, "upgrade: {jobs: Evict}, recovery: {policy: Automatic}");
    cluster.settleAfter(Duration.ofHours(1));
    assertThat(node.journal).containsExactly("evict npus");

    node.endJobs();
    cluster.settle();

    assertThat(node.journal).containsExactly("evict npus", "reboot");
  }

  @ParameterizedTest
  @CsvSource({"NPUS, true", "UNKNOWN, true", "NO_NPUS, false"})
  void thePluginStaysForAClaimOnANodeThatLeavesItsPool(PodClaims.Use use, boolean stays) {
    node.startClaimant("job", use);

    node.labels.put("pool", "none");
    cluster.settle();
    assertThat(node.pods.containsKey(Part.PLUGIN.word())).isEqualTo(stays);

    node.endJobs();
    cluster.settle();
    assertThat(node.pods).doesNotContainKey(Part.PLUGIN.word());
  }

  @ParameterizedTest
  @CsvSource({"HAMi, true", "None, false"})
  void whileThePluginStaysBesideHamiTheNodeTakesNoNewPod(String owner, boolean closed) {
    node.startClaimant("job", PodClaims.Use.NPUS);

    want(OLD, "devices: {owner: %s}".formatted(owner));
    assertThat(node.pods).containsKey(Part.PLUGIN.word());
    assertThat(node.tainted).isEqualTo(closed);

    node.endJobs();
    cluster.settle();
    assertThat(node.pods).doesNotContainKey(Part.PLUGIN.word());
    assertThat(node.tainted).isFalse();
  }

  @Test
  void aCordonThatIsLiftedDuringTheDrainIsSetAgain() {
    node.startJob("training");
    want(NEW, "");

    node.unschedulable = false;
    cluster.settle();

    assertThat(node.unschedulable).isTrue();
  }

  @Test
  void anInstallThatNeverEndsFailsAfterAnHourAndTheNodeStaysCordoned() {
    runUntil(Step.INSTALLING);
    node.agentHangs = true;
    cluster.settle();

    cluster.settleAfter(Duration.ofHours(1));

    assertThat(node.blocker()).isEqualTo("InstallTimedOut");
    assertThat(node.unschedulable).isTrue();
    assertThat(node.spec.order()).isEmpty();
  }

  @Test
  void theTimeThatANodeIsAwayDoesNotCountAgainstItsStep() {
    node.startJob("training");
    want(NEW, "upgrade: {drainTimeoutSeconds: 60}");
    node.reachable = false;
    cluster.settle();
    cluster.settleAfter(Duration.ofDays(1));

    node.reachable = true;
    cluster.settle();

    assertThat(node.status.deadline()).contains(cluster.now.plusSeconds(60));
  }

  @Test
  void aNodeThatReturnsLateFromItsRebootIsValidatedAndNotRebootedAgain() {
    node.needsReboot = true;
    runUntil(Step.REBOOTING);
    node.reachable = false;
    cluster.settle();
    cluster.settleAfter(Duration.ofMinutes(30));
    assertThat(node.blocker()).isEqualTo("RebootTimedOut");

    node.reboot(cluster.now);
    node.reachable = true;
    cluster.settle();

    assertThat(node.status.step()).isEqualTo(Step.READY);
    assertThat(node.journal).containsExactly("install " + NEW);
  }

  @Test
  void anAdminsOwnRebootServesInPlaceOfAnApproval() {
    node.needsReboot = true;
    want(NEW, "");
    assertThat(node.blocker()).isEqualTo("ApprovalNeeded");

    node.reboot(cluster.now);
    cluster.settle();

    assertThat(node.status.step()).isEqualTo(Step.READY);
    assertThat(node.journal).containsExactly("install " + NEW);
  }

  @Test
  void aChipThatIsMissingAfterAnInstallFailsTheNodeAtItsDeadlineUntilItAnswers() {
    runUntil(Step.VALIDATING);
    node.silent = 1;
    cluster.settle();
    cluster.settleAfter(Duration.ofMinutes(20));
    assertThat(node.status.step()).isEqualTo(Step.FAILED);
    assertThat(node.unschedulable).isTrue();

    node.silent = 0;
    cluster.settle();

    assertThat(node.status.step()).isEqualTo(Step.READY);
    assertThat(node.journal).containsExactly("install " + NEW);
  }

  @Test
  void aNodeWhoseRecordIsDeletedMidwayStaysOutWhileAChipIsSilent() {
    runUntil(Step.VALIDATING);
    node.silent = 1;

    node.deleteRecord();
    cluster.settle();

    assertThat(node.pods).doesNotContainKey(Part.PLUGIN.word());
    assertThat(node.unschedulable).isTrue();
  }

  @Test
  void noJobIsEvictedForARecoveryThatIsNotApproved() {
    node.startJob("training");
    node.silent = 1;
    want(OLD, "upgrade: {jobs: Evict}, recovery: {policy: OnApproval}");
    assertThat(node.journal).isEmpty();

    node.approve();
    cluster.settle();

    assertThat(node.journal).containsExactly("evict training", "reboot");
  }

  @Test
  void aPreinstalledNodeIsNeitherCordonedNorRebootedForSilentChips() {
    node.silent = 1;

    want("", "");

    assertThat(node.status.step()).isEqualTo(Step.BLOCKED);
    assertThat(node.unschedulable).isFalse();
    assertThat(node.journal).isEmpty();
  }

  @Test
  void aDriverHasItsTimeAfterABootBeforeARecoveryBegins() {
    node.reboot(cluster.now);
    node.silent = ModelNode.CHIPS;
    want(OLD, AUTOMATIC);

    cluster.settleAfter(Duration.ofMinutes(20).minus(SECOND));
    assertThat(node.status.step()).isEqualTo(Step.WAITING_FOR_DRIVER);
    cluster.settleAfter(SECOND);

    assertThat(node.journal).containsExactly("reboot");
  }

  @Test
  void aNodesRebootsCountForOnePeriod() {
    cluster.setRebootBudget("maxPerNode: 1, periodSeconds: 600");
    node.silent = 1;
    want(OLD, AUTOMATIC);
    node.silent = 1;

    cluster.settleAfter(Duration.ofSeconds(599));
    assertThat(node.blocker()).isEqualTo("TooManyReboots");
    cluster.settleAfter(SECOND);

    assertThat(node.journal).containsExactly("reboot", "reboot");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "3, 3", "10%, 1", "59%, 2", "60%, 3", "100%, 5", "7, 5"})
  void asManyOfFiveBusyNodesAreOutAsThePoolAllows(String limit, int out) {
    IntStream.range(1, 5).forEach(any -> cluster.add("a", OLD));
    cluster.nodes.forEach(each -> each.startJob("training"));

    want(NEW, "upgrade: {maxUnavailable: '%s'}".formatted(limit));

    assertThat(cluster.nodes).filteredOn(each -> each.unschedulable).hasSize(out);
  }

  @Test
  void anIdleNodeGoesBeforeABusyOne() {
    ModelNode idle = cluster.add("a", OLD);
    node.startJob("training");
    want(NEW, "upgrade: {paused: true}");

    want(NEW, "");

    assertThat(idle.loaded).isEqualTo(NEW);
    assertThat(node.blocker()).isEqualTo("WaitingForPods");
  }

  @Test
  void aCanarySelectorThatSelectsNoNodeLetsNoneBegin() {
    want(NEW, "upgrade: {canarySelector: {typo: yes}}");

    assertThat(node.blocker()).isEqualTo("WaitingForTurn");
  }

  @Test
  void aPodThatIsBoundBetweenTheStepAndItsOrderHoldsTheOrderBack() {
    runUntil(Step.INSTALLING);

    node.startJob("direct");
    cluster.settle();

    assertThat(node.blocker()).isEqualTo("WaitingForPods");
    assertThat(node.spec.order()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"PREPARING", "INSTALLING", "REBOOTING"})
  void aStatusThatAnotherWroteOrdersNoOtherPackageAndNothingUnderAJob(Step step) {
    node.startJob("training");
    Driver other =
        new Driver(Mode.HOST_INSTALL, "6.6.6", Optional.empty(), "", Optional.empty(), false);
    Operation operation =
        new Operation(
            "x", Operation.Purpose.UPGRADE, other, 8, Operation.Reach.CHANGED, "boot-0", "");
    Progress written = node.progress().with(operation).entering(step);
    node.status = NodeConditions.status(node.situation(cluster.policies(), cluster.now), written);

    cluster.settle();

    assertThat(node.journal).isEmpty();
  }

  @Test
  void aNodeWhosePoolIsDeletedWhileItRebootsLeavesTheBudget() {
    node.needsReboot = true;
    runUntil(Step.REBOOTING);

    cluster.deletePool("a");
    node.reboot(cluster.now);
    cluster.settle();

    assertThat(node.status.step()).isEqualTo(Step.VALIDATING);
    assertThat(node.blocker()).isEqualTo("NoPool");
  }

  @Test
  void aRecoveryThatIsRetriedReinstallsNothing() {
    node.startJob("training");
    node.silent = 1;
    want(OLD, AUTOMATIC);
    cluster.settleAfter(Duration.ofDays(7));
    node.endJobs();

    node.retry();
    cluster.settle();

    assertThat(node.journal).containsExactly("reboot");
  }

  @Test
  void deletingTheRecordOfARecoveryDoesNotApproveItsReboot() {
    node.silent = 1;
    want(OLD, "upgrade: {reboot: Automatic}, recovery: {policy: OnApproval}");

    node.deleteRecord();
    cluster.settle();

    assertThat(node.blocker()).isEqualTo("ApprovalNeeded");
    assertThat(node.journal).isEmpty();
  }

  @Test
  void aDriverCanBeRolledBackWhileRecoveryIsHalted() {
    cluster.setRebootBudget("haltAt: 1");
    want(NEW, AUTOMATIC);
    node.silent = 1;
    cluster.settle();
    assertThat(node.blocker()).isEqualTo("RecoveryHalted");
    node.needsReboot = true;

    want(OLD, AUTOMATIC);

    assertThat(node.journal).containsExactly("install " + NEW, "install " + OLD, "reboot");
  }

  @Test
  void aDrainingNodeThatMovesWaitsForItsTurnInTheNewPool() {
    ModelNode first = cluster.add("b", OLD);
    cluster.nodes.forEach(each -> each.startJob("training"));
    cluster.setPool("b", NEW, "");
    want(NEW, "");

    node.labels.put("pool", "b");
    cluster.settle();

    assertThat(cluster.nodes).filteredOn(each -> each.unschedulable).containsExactly(first);
  }

  @ParameterizedTest
  @EnumSource(names = {"BLOCKED", "FAILED"})
  void aHostThatCannotRebootSaysSoAndGoesOnAfterARebootByHand(HostReport.Result refusal) {
    node.needsReboot = true;
    node.rebootRefusal = Optional.of(refusal);
    want(NEW, AUTOMATIC);
    assertThat(node.blocker()).isEqualTo("CannotReboot");

    node.reboot(cluster.now);
    cluster.settle();

    assertThat(node.status.step()).isEqualTo(Step.READY);
  }

  @Test
  void aFailedNodeSaysWhyItsRetryDoesNotBegin() {
    node.installFails = true;
    want(NEW, "");

    node.labels.put(Names.SKIP_UPGRADE, "true");
    node.retry();
    cluster.settle();

    assertThat(node.blocker()).isEqualTo("InstallFailed");
    assertThat(node.status.blockedBy().orElseThrow().message())
        .containsOnlyOnce(Names.SKIP_UPGRADE);
  }

  @Test
  void leavingOutANodeWhoseDrainTimedOutLetsTheRolloutGoOn() {
    node.startJob("training");
    want(NEW, "");
    ModelNode next = cluster.add("a", OLD);
    cluster.settleAfter(Duration.ofDays(7));
    assertThat(next.loaded).isEqualTo(OLD);

    node.labels.put(Names.SKIP_UPGRADE, "true");
    cluster.settle();

    assertThat(next.loaded).isEqualTo(NEW);
  }

  private void want(String version, String policies) {
    cluster.setPool("a", version, policies);
    cluster.settle();
  }

  private void runUntil(Step step) {
    cluster.setPool("a", NEW, AUTOMATIC);
    for (int round = 0; node.status.step() != step; round++) {
      assertThat(round).as("rounds before %s", step).isLessThan(100);
      node.placePods();
      node.runAgent(cluster.now);
      cluster.operate(node);
    }
  }
}
