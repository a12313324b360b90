package io.npukit.operator.workloads;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Why a DaemonSet's pod does not run. The words are ours, since the kubelet's change with each
 * attempt.
 */
record Trouble(String daemonSet, Cause cause, String message) {
  /** In the order in which they are reported. */
  enum Cause {
    IMAGE,
    START,
    CRASH,
    /** The only one that ends by itself. */
    PORT
  }

  private static final Set<String> PULLS =
      Set.of(
          "ErrImagePull",
          "ImagePullBackOff",
          "InvalidImageName",
          "ErrImageNeverPull",
          "RegistryUnavailable");
  private static final Set<String> STARTS =
      Set.of("CreateContainerConfigError", "CreateContainerError");

  /**
   * Judges a pod.
   *
   * @param before its last trouble. Between two crashes a pod looks as if it were only starting.
   */
  static Optional<Trouble> of(JsonObject pod, Optional<Trouble> before) {
    Optional<String> owner =
        KubeJson.items(pod, "metadata", "ownerReferences").stream()
            .filter(reference -> KubeJson.text(reference, "kind").equals("DaemonSet"))
            .map(reference -> KubeJson.text(reference, "name"))
            .findFirst();
    if (owner.isEmpty() || Ownership.isEnding(pod)) {
      return Optional.empty();
    }
    String name = KubeJson.text(pod, "metadata", "name");
    String title = "Pod %s on node %s".formatted(name, KubeJson.text(pod, "spec", "nodeName"));
    List<JsonElement> containers =
        new ArrayList<>(KubeJson.items(pod, "status", "initContainerStatuses"));
    containers.addAll(KubeJson.items(pod, "status", "containerStatuses"));
    for (JsonElement container : containers) {
      String reason = KubeJson.text(container, "state", "waiting", "reason");
      if (PULLS.contains(reason)) {
        return trouble(
            owner.get(),
            Cause.IMAGE,
            "%s cannot pull %s. Check the reference, and the NPUCluster's mirrors and pull secrets.",
            title,
            KubeJson.text(container, "image"));
      } else if (STARTS.contains(reason)) {
        return trouble(
            owner.get(),
            Cause.START,
            "%s cannot start its container. `kubectl describe pod` tells why.",
            title);
      } else if (reason.equals("CrashLoopBackOff")) {
        return trouble(
            owner.get(),
            Cause.CRASH,
            "%s keeps crashing. `kubectl logs --previous` tells why.",
            title);
      }
    }
    if (waitsForPort(pod)) {
      return trouble(
          owner.get(),
          Cause.PORT,
          "Pod %s waits for a host port, which the pod before it or another still holds.",
          name);
    }
    boolean ready = containers.stream().allMatch(it -> KubeJson.text(it, "ready").equals("true"));
    return before.filter(last -> last.cause() == Cause.CRASH && !ready);
  }

  private static boolean waitsForPort(JsonObject pod) {
    return KubeJson.items(pod, "status", "conditions").stream()
        .anyMatch(
            condition ->
                KubeJson.text(condition, "type").equals("PodScheduled")
                    && KubeJson.text(condition, "status").equals("False")
                    && KubeJson.text(condition, "message").contains("free ports"));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static Optional<Trouble> trouble(
      String daemonSet, Cause cause, String format, Object... values) {
    return Optional.of(new Trouble(daemonSet, cause, format.formatted(values)));
  }
}
