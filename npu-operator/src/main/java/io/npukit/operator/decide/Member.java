package io.npukit.operator.decide;

import io.npukit.operator.api.Condition;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Step;
import java.util.List;
import java.util.Map;

/**
 * What the rest of the cluster needs to know of one node.
 *
 * @param revision the {@linkplain #revisionOf spec} of the pool that the node was judged by
 * @param matches all pools that select it
 * @param out whether it counts against the pool's {@code maxUnavailable}
 * @param eligible whether it is queued, and would start if it were its turn
 * @param busy whether it has NPU pods
 * @param failing whether its chips fail in a way that its pool reboots for
 * @param foreign the other deliveries' DaemonSets that have a pod on it
 */
public record Member(
    String name,
    String pool,
    String revision,
    List<String> matches,
    Step step,
    boolean recovery,
    boolean out,
    boolean eligible,
    boolean canary,
    boolean busy,
    boolean ready,
    boolean driverReady,
    boolean upToDate,
    boolean failing,
    List<String> foreign) {
  /** Sums up a node in a state. */
  public static Member of(Situation situation, Progress at) {
    Assignment assignment = situation.assignment();
    boolean pooled = assignment.pool().isPresent();
    List<Condition> conditions = NodeConditions.status(situation, at).conditions();
    Map<String, String> canaries = pooled ? situation.pool().upgrade().canarySelector() : Map.of();
    boolean upgrading = at.reach() == Operation.Reach.CHANGED && !at.isRecovery();
    return new Member(
        situation.node().name(),
        assignment.poolName(),
        assignment.pool().map(Member::revisionOf).orElse(""),
        assignment.matches(),
        at.step(),
        at.isRecovery(),
        at.reach() != Operation.Reach.NONE || situation.node().ourCordon(),
        pooled && at.step() == Step.QUEUED && Drains.notReadyToStart(situation, at).isEmpty(),
        !canaries.isEmpty() && situation.node().matches(canaries) && !situation.isSkipped(),
        !situation.holders().isEmpty(),
        Conditions.holds(conditions, Conditions.READY),
        Conditions.holds(conditions, NodeConditions.DRIVER_READY),
        Conditions.holds(conditions, NodeConditions.UP_TO_DATE),
        !upgrading
            && situation.host().filter(host -> Health.isFailing(situation, host)).isPresent(),
        Rivals.foreignDaemonSets(situation));
  }

  static String revisionOf(NpuPool pool) {
    return pool.metadata().uid() + "/" + pool.metadata().generation();
  }

  boolean failedUpgrade() {
    return step == Step.FAILED && !recovery;
  }
}
