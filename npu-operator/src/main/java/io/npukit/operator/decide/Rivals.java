package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Who else is at work on a node's chips. */
public final class Rivals {
  /** Under these names a pod has chips that the kubelet counts as free under ours. */
  private static final Pattern HAMI_RESOURCE =
      Pattern.compile("huawei\\.com/Ascend(910[ABC].*|.*-(memory|core))");

  private Rivals() {}

  /** Returns {@code namespace/name} of each other delivery's DaemonSet that has a pod here. */
  public static List<String> foreignDaemonSets(Situation situation) {
    return situation.pods().stream()
        .filter(pod -> is(pod, Rival.PLUGIN) || is(pod, Rival.DRIVER))
        .map(pod -> pod.namespace() + "/" + pod.daemonSet())
        .distinct()
        .toList();
  }

  /** Tells whether the pool wants our plugin, and no one else hands out the node's chips. */
  public static boolean pluginMayRun(Situation situation) {
    return situation.assignment().pool().isPresent()
        && situation.pool().devices().owner().runsPlugin()
        && otherOwner(situation).isEmpty();
  }

  static Optional<Blocker> foreignInstallation(Situation situation) {
    List<String> daemonSets = foreignDaemonSets(situation);
    return daemonSets.isEmpty() ? Optional.empty() : Optional.of(foreign(daemonSets));
  }

  /** Says what to do about other deliveries' DaemonSets. */
  public static Blocker foreign(List<String> daemonSets) {
    return new Blocker(
        "ForeignInstallation",
        "Another delivery runs the DaemonSet %s, which the operator neither adopts nor deletes."
                .formatted(Texts.some(daemonSets))
            + " Uninstall it the way it was installed, or keep its pods off these nodes. The"
            + " operator then goes on.");
  }

  static Optional<Blocker> otherOwner(Situation situation) {
    if (hasHami(situation)) {
      return Optional.of(
          new Blocker(
              "HamiOwnsDevices",
              "HAMi hands out this node's chips, so our plugin stays off. Set the pool's"
                  + " devices.owner to HAMi, or take HAMi off the node."));
    }
    List<PodFacts> hamiJobs =
        situation.holders().stream()
            .filter(pod -> pod.resources().stream().anyMatch(HAMI_RESOURCE.asMatchPredicate()))
            .toList();
    if (!hamiJobs.isEmpty()) {
      return Optional.of(
          new Blocker(
              "HamiPodsRemain",
              "Our plugin stays off until the pods that got chips from HAMi are gone: %s."
                  .formatted(Texts.pods(hamiJobs))));
    }
    return situation.pods().stream().anyMatch(pod -> is(pod, Rival.PLUGIN))
        ? foreignInstallation(situation)
        : Optional.empty();
  }

  static boolean hasHami(Situation situation) {
    return situation.hamiShakesHands() || !hamiPods(situation).isEmpty();
  }

  static List<PodFacts> hamiPods(Situation situation) {
    return situation.pods().stream().filter(pod -> is(pod, Rival.HAMI)).toList();
  }

  private static boolean is(PodFacts pod, Rival rival) {
    return pod.rival().equals(Optional.of(rival));
  }
}
