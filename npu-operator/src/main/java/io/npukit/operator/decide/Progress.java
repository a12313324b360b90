package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Step;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** The part of a node's status that decisions are recorded in. */
public record Progress(
    Step step,
    Optional<Instant> deadline,
    Optional<Blocker> blockedBy,
    Optional<Operation> operation,
    NpuNode.History history) {
  /** Reads what is recorded. */
  public static Progress of(NpuNode.Status status) {
    return new Progress(
        status.step(), status.deadline(), status.blockedBy(), status.operation(), status.history());
  }

  /** Returns how far an operation has affected the node. */
  public Operation.Reach reach() {
    return operation.map(Operation::reach).orElse(Operation.Reach.NONE);
  }

  /** Tells whether the operation is a recovery. */
  public boolean isRecovery() {
    return operation.filter(each -> each.purpose() == Operation.Purpose.RECOVERY).isPresent();
  }

  Progress entering(Step next) {
    return new Progress(next, Optional.empty(), Optional.empty(), operation, history);
  }

  Progress blocked(Blocker blocker) {
    return blocked(Optional.of(blocker));
  }

  Progress blocked(Optional<Blocker> blocker) {
    return new Progress(step, deadline, blocker, operation, history);
  }

  /** Stops the clock, so that the step has all its time again when it can go on. */
  Progress suspended(Blocker blocker) {
    return new Progress(step, Optional.empty(), Optional.of(blocker), operation, history);
  }

  /** Starts the clock, unless it runs. */
  Progress timed(Instant start, Duration allowed) {
    Instant end = deadline.orElse(start.plus(allowed).truncatedTo(ChronoUnit.SECONDS));
    return new Progress(step, Optional.of(end), blockedBy, operation, history);
  }

  boolean isOverdue(Instant now) {
    return deadline.filter(end -> !now.isBefore(end)).isPresent();
  }

  Progress with(Operation next) {
    return new Progress(step, deadline, blockedBy, Optional.of(next), history);
  }

  Progress reaching(Operation.Reach reach) {
    return with(operation.orElseThrow().reaching(reach));
  }

  Progress withoutOperation() {
    return new Progress(
        Step.PENDING, Optional.empty(), Optional.empty(), Optional.empty(), history);
  }

  /** A node that has not been changed is given back. Only a retry asked for later counts. */
  Progress failed(Situation situation, Blocker why) {
    Progress failed = entering(Step.FAILED).blocked(why).havingRetried(situation);
    return reach() == Operation.Reach.CHANGED ? failed : failed.reaching(Operation.Reach.NONE);
  }

  boolean isAskedToRetry(Situation situation) {
    String asked = situation.annotation(Names.RETRY);
    return !asked.isEmpty() && !Texts.digest(asked).equals(history.retry());
  }

  Progress havingRetried(Situation situation) {
    String asked = situation.annotation(Names.RETRY);
    return remembering(
        history.operations(), history.reboots(), asked.isEmpty() ? "" : Texts.digest(asked));
  }

  Progress countingOperation() {
    return remembering(history.operations() + 1, history.reboots(), history.retry());
  }

  Progress withReboots(List<Instant> reboots) {
    return remembering(history.operations(), reboots, history.retry());
  }

  Progress havingSeen(String checkedRuntime, String staleHamiHandshake) {
    return with(
        new NpuNode.History(
            history.operations(),
            history.reboots(),
            history.retry(),
            checkedRuntime,
            staleHamiHandshake));
  }

  private Progress remembering(int operations, List<Instant> reboots, String retry) {
    return with(
        new NpuNode.History(
            operations, reboots, retry, history.checkedRuntime(), history.staleHamiHandshake()));
  }

  private Progress with(NpuNode.History next) {
    return new Progress(step, deadline, blockedBy, operation, next);
  }
}
