package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Operation.Reach;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The steps that take a node out of service, and free its chips. */
final class Drains {
  static final Blocker PAUSED = new Blocker("Paused", "The pool's upgrade.paused is set.");

  private static final Duration RELEASE_TIME = Duration.ofMinutes(10);
  private static final String EVICTING = "Evicting";

  private Drains() {}

  /**
   * The text is the same whichever node is ahead. Otherwise each step of one node would rewrite the
   * status of all that wait.
   */
  static Progress queue(Situation situation, Permits permits, Progress at) {
    Optional<Blocker> blocker = notReadyToStart(situation, at);
    if (blocker.isPresent()) {
      return at.blocked(blocker);
    } else if (at.reach() != Reach.NONE) {
      return at.entering(Step.DRAINING);
    } else if (at.isRecovery() && permits.recoveryHalted()) {
      return at.blocked(Reboots.HALTED);
    }
    return permits.start()
        ? at.reaching(Reach.CORDONED).entering(Step.DRAINING)
        : at.blocked(
            new Blocker(
                "WaitingForTurn",
                "The condition Progressing of the NPUPool %s says what the queue waits for."
                    .formatted(situation.assignment().poolName())));
  }

  /** Says why the node would not start even if it were its turn. */
  static Optional<Blocker> notReadyToStart(Situation situation, Progress at) {
    if (!at.isRecovery() && situation.pool().upgrade().paused()) {
      return Optional.of(PAUSED);
    }
    return situation
        .silence()
        .or(() -> Upgrades.agentProblem(situation))
        .or(() -> Windows.closed(situation));
  }

  static Progress drain(Situation situation, Permits permits, Progress recorded) {
    Progress at =
        recorded.timed(
            situation.now(), Duration.ofSeconds(situation.pool().upgrade().drainTimeoutSeconds()));
    List<PodFacts> holders = situation.holders();
    if (holders.isEmpty()) {
      Step next = at.isRecovery() ? Step.AWAITING_REBOOT : Step.RELEASING;
      return situation.node().unschedulable() ? at.entering(next) : at.blocked(Optional.empty());
    } else if (at.isOverdue(situation.now())) {
      return at.failed(situation, timedOut("DrainTimedOut", "hold NPUs", holders));
    }
    // No job is evicted for a reboot that may never be allowed.
    Optional<Blocker> refusal =
        at.isRecovery() ? Reboots.refusal(situation, permits, at) : Windows.closed(situation);
    boolean evicts = situation.pool().upgrade().jobs() == NpuPool.Jobs.EVICT && refusal.isEmpty();
    List<PodFacts> known = holders.stream().filter(situation::isNpuPod).toList();
    return at.blocked(
        evicts && !known.isEmpty()
            ? new Blocker(
                    EVICTING,
                    "These NPU pods are evicted, as far as their disruption budgets allow: %s."
                        .formatted(Texts.pods(known)))
                .adding(doubts(holders))
            : waitingFor(holders).adding(refusal.map(Blocker::message).orElse("")));
  }

  static Optional<Blocker> inUse(Situation situation) {
    return Optional.of(situation.holders())
        .filter(holders -> !holders.isEmpty())
        .map(Drains::waitingFor);
  }

  private static Blocker waitingFor(List<PodFacts> holders) {
    return new Blocker("WaitingForPods", "These pods hold NPUs: %s.".formatted(Texts.pods(holders)))
        .adding(doubts(holders));
  }

  private static String doubts(List<PodFacts> holders) {
    List<PodFacts> doubted =
        holders.stream().filter(pod -> pod.claims().use() == PodClaims.Use.UNKNOWN).toList();
    return doubted.isEmpty()
        ? ""
        : "A ResourceClaim of these is missing, unallocated or unreadable, so it counts as one for NPUs, but has no pod evicted: %s."
            .formatted(Texts.pods(doubted));
  }

  /** Returns the pods to evict under a recorded decision to evict. */
  static List<PodFacts> evictions(Situation situation, Progress at) {
    boolean evicts =
        at.step() == Step.DRAINING
            && situation.node().unschedulable()
            && at.blockedBy().filter(blocker -> blocker.reason().equals(EVICTING)).isPresent();
    return situation.holders().stream()
        .filter(pod -> evicts && !pod.terminating() && !pod.comesBack())
        .filter(situation::isNpuPod)
        .toList();
  }

  static Progress release(Situation situation, Progress recorded) {
    if (!situation.holders().isEmpty() || !situation.node().unschedulable()) {
      // The scheduler may bind a pod just after the cordon.
      return recorded.entering(Step.DRAINING);
    }
    Progress at = recorded.timed(situation.now(), RELEASE_TIME);
    List<PodFacts> hami = Rivals.hamiPods(situation);
    List<PodFacts> pollers =
        situation.pods().stream()
            .filter(pod -> pod.is(Part.PLUGIN) || pod.is(Part.EXPORTER) || hami.contains(pod))
            .toList();
    if (pollers.isEmpty()) {
      // While a label is on, a DaemonSet may be about to make its pod.
      boolean barred =
          (situation.node().label(Names.PLUGIN) + situation.node().label(Names.DRIVER)).isEmpty();
      return barred ? at.reaching(Reach.CHANGED).entering(Step.INSTALLING) : at;
    }
    String remedy =
        hami.isEmpty()
            ? ""
            : "Add %s=%s to the nodeSelector of HAMi's DaemonSet, so that it leaves with ours."
                .formatted(Names.DRIVER, Names.DRIVER_AVAILABLE);
    if (at.isOverdue(situation.now())) {
      return at.failed(
          situation, timedOut("ReleaseTimedOut", "have the driver open", pollers).adding(remedy));
    }
    return at.blocked(
        new Blocker(
                "DriverInUse",
                "These pods have the driver open: %s.".formatted(Texts.pods(pollers)))
            .adding(remedy));
  }

  private static Blocker timedOut(String reason, String doing, List<PodFacts> pods) {
    return new Blocker(
        reason,
        "At the deadline these pods still %s: %s. Once they are gone, give the NPUNode's"
                .formatted(doing, Texts.pods(pods))
            + " annotation %s a new value.".formatted(Names.RETRY));
  }
}
