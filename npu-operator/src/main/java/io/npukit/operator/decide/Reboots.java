package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Step;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** When a node may be rebooted, and whether it has been. */
final class Reboots {
  static final Blocker HALTED =
      new Blocker(
          "RecoveryHalted",
          "So many nodes' chips are failing at once that reboots are unlikely to help. Find the"
              + " common cause, or raise the NPUCluster's rebootBudget.haltAt.");

  private static final Duration REBOOT_TIME = Duration.ofMinutes(30);

  private Reboots() {}

  /** Makes a request that fits this operation and this boot, and no other. */
  static Progress announce(Situation situation, Progress at) {
    Operation operation = at.operation().orElseThrow();
    String boot = situation.node().bootId();
    return at.with(operation.requestingReboot(boot, Texts.digest(operation.id(), boot)));
  }

  static Progress request(Situation situation, Permits permits, Progress at) {
    if (hasRebooted(situation, at)) {
      return at.entering(Step.VALIDATING);
    }
    Optional<Blocker> blocker =
        situation
            .frozen()
            .or(() -> Drains.inUse(situation))
            .or(() -> refusal(situation, permits, at))
            .or(() -> Upgrades.agentProblem(situation));
    if (blocker.isPresent() || !situation.node().unschedulable()) {
      return at.blocked(blocker);
    } else if (!permits.reboot()) {
      return at.blocked(
          new Blocker(
              "RebootBudget", "As many nodes are rebooting as rebootBudget.maxConcurrent allows."));
    }
    Instant now = situation.now().truncatedTo(ChronoUnit.SECONDS);
    return at.withReboots(Stream.concat(recent(situation, at).stream(), Stream.of(now)).toList())
        .reaching(Operation.Reach.CHANGED)
        .entering(Step.REBOOTING);
  }

  /** Says why the policies do not allow the reboot now. */
  static Optional<Blocker> refusal(Situation situation, Permits permits, Progress at) {
    NpuCluster.RebootBudget budget = situation.policies().settings().rebootBudget();
    String request = at.operation().orElseThrow().rebootRequest();
    if (needsApproval(situation, at)
        && (request.isEmpty() || !situation.annotation(Names.APPROVE_REBOOT).equals(request))) {
      return Optional.of(new Blocker("ApprovalNeeded", howToApprove(situation, request)));
    } else if (at.isRecovery() && permits.recoveryHalted()) {
      return Optional.of(HALTED);
    } else if (recent(situation, at).size() >= budget.maxPerNode()) {
      return Optional.of(
          new Blocker(
              "TooManyReboots",
              "The node has had the %d reboots in %d s that rebootBudget.maxPerNode allows."
                  .formatted(budget.maxPerNode(), budget.periodSeconds())));
    } else if (!at.isRecovery() && situation.pool().upgrade().paused()) {
      return Optional.of(Drains.PAUSED);
    }
    return Windows.closed(situation);
  }

  /** Only the kubelet's word for a new boot counts. The clock runs while the node is away. */
  static Progress await(Situation situation, Progress recorded) {
    Progress at = recorded.timed(situation.now(), REBOOT_TIME);
    if (hasRebooted(situation, at)) {
      return at.entering(Step.VALIDATING);
    }
    Optional<HostReport.Outcome> outcome = Orders.outcome(situation, at, NpuNode.Action.REBOOT);
    if (outcome.filter(each -> each.result() == HostReport.Result.FAILED).isPresent()) {
      return at.failed(situation, Orders.blocker(outcome.get(), Failures.CANNOT_REBOOT));
    }
    Optional<Blocker> obstacle =
        outcome
            .filter(each -> each.result() == HostReport.Result.BLOCKED)
            .map(each -> Orders.blocker(each, Failures.CANNOT_REBOOT))
            .or(() -> Drains.inUse(situation));
    return at.isOverdue(situation.now())
        ? at.failed(
            situation,
            new Blocker(
                    Failures.REBOOT_TIMED_OUT,
                    "The node has not come back with a new boot ID in 30 minutes.")
                .adding(obstacle.map(Blocker::message).orElse("See its console.")))
        : at.blocked(obstacle);
  }

  /** An upgrade that has installed nothing may stand for a recovery whose record was deleted. */
  static boolean needsApproval(Situation situation, Progress at) {
    boolean installedNothing =
        Orders.outcome(situation, at, NpuNode.Action.INSTALL)
            .filter(outcome -> outcome.reason().equals(HostReport.ALREADY_INSTALLED))
            .isPresent();
    return at.isRecovery()
        ? situation.pool().recovery().policy() != NpuPool.Healing.AUTOMATIC
        : situation.pool().upgrade().reboot() != NpuPool.Reboot.AUTOMATIC || installedNothing;
  }

  static String howToApprove(Situation situation, String request) {
    return "To allow the reboot, run: kubectl annotate --overwrite npunode %s %s=%s"
        .formatted(situation.node().name(), Names.APPROVE_REBOOT, request);
  }

  private static boolean hasRebooted(Situation situation, Progress at) {
    String boot = situation.node().bootId();
    return !boot.isEmpty() && !boot.equals(at.operation().orElseThrow().bootId());
  }

  private static List<Instant> recent(Situation situation, Progress at) {
    Instant since =
        situation
            .now()
            .minusSeconds(situation.policies().settings().rebootBudget().periodSeconds());
    return at.history().reboots().stream().filter(since::isBefore).toList();
  }
}
