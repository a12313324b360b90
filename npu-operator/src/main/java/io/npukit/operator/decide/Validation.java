package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import io.npukit.operator.api.Task;
import java.time.Duration;
import java.util.Optional;

/** Whether a changed node may serve again. The agent's word alone is not enough. */
final class Validation {
  private static final String CHECK_FAILED = "CheckFailed";
  private static final String REMEDY =
      "Mend or reboot the node, and give the NPUNode's annotation %s a new value; or restore the version."
          .formatted(Names.RETRY);

  private Validation() {}

  static Progress next(Situation situation, Progress recorded) {
    Progress at =
        recorded.timed(
            situation.now(), Duration.ofSeconds(situation.pool().driver().readyTimeoutSeconds()));
    Optional<Blocker> problem =
        problemOfHost(situation, at.operation().orElseThrow())
            .or(() -> problemOfCheck(situation, at))
            .or(() -> problemOfPlugin(situation));
    if (problem.isEmpty()) {
      return at.entering(Step.UNCORDONING);
    }
    return at.isOverdue(situation.now())
        ? at.failed(situation, problem.get().adding(REMEDY))
        : at.blocked(problem);
  }

  /** Returns the pod to run, once the agent is content. */
  static Optional<Task.Check> check(Situation situation, Progress at) {
    Operation operation = at.operation().orElseThrow();
    boolean withClass = Runtimes.hasHandler(situation);
    String name =
        Tasks.name(situation, "check", operation.id(), situation.node().bootId(), withClass);
    return problemOfHost(situation, operation).isEmpty()
        ? Optional.of(new Task.Check(name, withClass, true))
        : Optional.empty();
  }

  static Optional<Blocker> problemOfHost(Situation situation, Operation operation) {
    Optional<HostReport> host = situation.host();
    return situation
        .silence()
        .or(() -> host.flatMap(Health::problem))
        .map(Blocker::message)
        .or(
            () ->
                host.flatMap(
                    each ->
                        mismatch(
                            "The agent", each.probe().version(), each.probe().chips(), operation)))
        .or(
            () ->
                // Or else the node would be given back, and taken out again, for ever.
                host.filter(
                        each -> !new Target(operation.driver(), Optional.empty()).isOnDisk(each))
                    .map(any -> "The driver or firmware on disk is not the one that was ordered."))
        .map(message -> new Blocker(Failures.DRIVER_NOT_READY, message));
  }

  /** Judges a check pod that has finished. */
  static Optional<Blocker> problemOf(PodFacts pod, Operation operation) {
    String who = "The pod " + pod.name();
    Optional<Checked> checked =
        Optional.of(pod).filter(PodFacts::succeeded).flatMap(any -> pod.resultAs(Checked.class));
    if (checked.isEmpty()) {
      return Optional.of(
          new Blocker(CHECK_FAILED, who + " ended without a result.")
              .adding(Texts.quoted(pod.result())));
    }
    String problem = Texts.quoted(checked.get().problem());
    return mismatch(who, Texts.quoted(checked.get().version()), checked.get().chips(), operation)
        .or(() -> problem.isEmpty() ? Optional.empty() : Optional.of(who + " met a problem."))
        .map(message -> new Blocker(CHECK_FAILED, message).adding(problem));
  }

  private static Optional<Blocker> problemOfCheck(Situation situation, Progress at) {
    Task.Check check = check(situation, at).orElseThrow();
    Optional<PodFacts> finished = Tasks.podOf(situation, check).filter(PodFacts::finished);
    if (finished.isPresent()) {
      return problemOf(finished.get(), at.operation().orElseThrow());
    }
    // What the last try found says more than that the next one is under way.
    return at.blockedBy()
        .filter(blocker -> blocker.reason().equals(CHECK_FAILED))
        .or(
            () ->
                Optional.of(
                    new Blocker(
                        "Checking",
                        Tasks.podOf(situation, check).isEmpty()
                            ? Tasks.absent(check)
                            : "The pod %s has not ended.".formatted(check.name()))));
  }

  private static Optional<Blocker> problemOfPlugin(Situation situation) {
    return !Rivals.pluginMayRun(situation)
            || situation.hasReady(Part.PLUGIN, situation.assignment().poolName())
        ? Optional.empty()
        : Optional.of(NodeConditions.PLUGIN_NOT_READY);
  }

  private static Optional<String> mismatch(
      String who, String version, int chips, Operation operation) {
    String wanted = operation.driver().version();
    if (chips < Math.max(1, operation.chips())) {
      return Optional.of("%s sees %d of %d chips.".formatted(who, chips, operation.chips()));
    }
    return Target.fits(wanted, version)
        ? Optional.empty()
        : Optional.of("%s sees driver %s, not %s.".formatted(who, version, wanted));
  }
}
