package io.npukit.operator.decide;

import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import io.npukit.operator.api.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The pods that run once on a node: which are wanted, and which have had their day. */
final class Tasks {
  private static final Duration RETRY_AFTER = Duration.ofSeconds(30);

  private Tasks() {}

  static List<Task> wanted(Situation situation, Progress at) {
    List<Task> tasks = new ArrayList<>();
    if (situation.assignment().pool().isPresent() && situation.invalid().isEmpty()) {
      tasks.addAll(Fetches.ofDriver(situation, at));
      tasks.addAll(Runtimes.fetches(situation));
      Runtimes.check(situation, at).ifPresent(tasks::add);
    }
    if (at.step() == Step.VALIDATING && situation.assignment().pool().isPresent()) {
      Validation.check(situation, at).ifPresent(tasks::add);
    }
    return tasks;
  }

  /** Returns the pods that no task wants, and those that went wrong and are due for another try. */
  static List<PodFacts> spent(Situation situation, Progress at, List<Task> wanted) {
    return situation.pods().stream()
        .filter(pod -> (pod.is(Part.FETCH) || pod.is(Part.CHECK)) && !pod.terminating())
        .filter(
            pod ->
                wanted.stream().noneMatch(task -> task.name().equals(pod.name()))
                    || (wentWrong(situation, at, pod)
                        && pod.created().plus(RETRY_AFTER).isBefore(situation.now())))
        .toList();
  }

  static Optional<PodFacts> podOf(Situation situation, Task task) {
    return situation.pods().stream()
        .filter(pod -> pod.part().isPresent() && pod.name().equals(task.name()))
        .findFirst();
  }

  static String absent(Task task) {
    return "The pod %s does not exist yet. If that lasts, the operator's log says who refuses it."
        .formatted(task.name());
  }

  static String name(Situation situation, String kind, Object... dependsOn) {
    String node = situation.node().name();
    String start = node.substring(0, Math.min(30, node.length())).replaceAll("[^a-z0-9]", "-");
    return "npukit-%s-%s-%s"
        .formatted(kind, start, Texts.digest(situation.node().uid(), List.of(dependsOn)));
  }

  private static boolean wentWrong(Situation situation, Progress at, PodFacts pod) {
    boolean validates =
        at.step() == Step.VALIDATING
            && Validation.check(situation, at).filter(c -> c.name().equals(pod.name())).isPresent();
    return pod.finished()
        && (!pod.succeeded()
            || (validates && Validation.problemOf(pod, at.operation().orElseThrow()).isPresent()));
  }
}
