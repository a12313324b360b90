package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Result;
import io.npukit.operator.api.NpuNode.Action;
import io.npukit.operator.api.Step;
import java.time.Duration;
import java.util.Optional;

/** The two steps in which the agent works on a new driver. */
final class Upgrades {
  /** A host builds the modules in minutes, and flashes sixteen chips in under half an hour. */
  private static final Duration INSTALL_TIME = Duration.ofHours(1);

  private Upgrades() {}

  /** Trouble here holds up this node alone, and has no deadline: the node goes on serving. */
  static Progress prepare(Situation situation, Progress at) {
    Optional<Blocker> fetching = Fetches.problem(situation, Fetches.ofDriver(situation, at));
    if (fetching.isPresent()) {
      return at.blocked(fetching);
    }
    Optional<HostReport.Outcome> outcome = Orders.outcome(situation, at, Action.PREPARE);
    return switch (outcome.map(HostReport.Outcome::result).orElse(Result.RUNNING)) {
      case RUNNING -> at.blocked(agentProblem(situation));
      case BLOCKED -> at.blocked(Orders.blocker(outcome.orElseThrow(), "PreflightFailed"));
      case FAILED -> at.failed(situation, Orders.blocker(outcome.orElseThrow(), "PreflightFailed"));
      case SUCCEEDED -> at.entering(Step.QUEUED);
    };
  }

  static Progress install(Situation situation, Progress recorded) {
    Progress at = recorded.timed(situation.now(), INSTALL_TIME);
    Optional<HostReport.Outcome> outcome = Orders.outcome(situation, at, Action.INSTALL);
    return switch (outcome.map(HostReport.Outcome::result).orElse(Result.RUNNING)) {
      case RUNNING ->
          await(situation, at.blocked(Drains.inUse(situation).or(() -> agentProblem(situation))));
      case BLOCKED -> await(situation, at.blocked(Orders.blocker(outcome.orElseThrow(), "Busy")));
      case FAILED -> at.failed(situation, Orders.blocker(outcome.orElseThrow(), "InstallFailed"));
      case SUCCEEDED ->
          outcome.orElseThrow().rebootNeeded()
              ? Reboots.announce(situation, at).entering(Step.AWAITING_REBOOT)
              : at.entering(Step.VALIDATING);
    };
  }

  static Optional<Blocker> agentProblem(Situation situation) {
    return situation.hasAgent()
        ? Optional.empty()
        : Optional.of(
            new Blocker(
                "AgentNotReady", "The node has no ready agent pod. See the pool's components."));
  }

  private static Progress await(Situation situation, Progress at) {
    if (!at.isOverdue(situation.now())) {
      return at;
    }
    String cause = at.blockedBy().map(Blocker::message).orElse("See the agent's log.");
    return at.failed(
        situation,
        new Blocker("InstallTimedOut", "The install has not ended in an hour. " + cause));
  }
}
