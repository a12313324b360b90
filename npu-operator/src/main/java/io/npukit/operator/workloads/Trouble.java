package io.npukit.operator.workloads;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.operator.api.Json;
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
        Json.items(pod, "metadata", "ownerReferences").stream()
            .filter(reference -> Json.text(reference, "kind").equals("DaemonSet"))
            .map(reference -> Json.text(reference, "name"))
            .findFirst();
    if (owner.isEmpty() || Ownership.isEnding(pod)) {
      return Optional.empty();
    }
    String name = Json.text(pod, "metadata", "name");
    String title = "Pod %s on node %s".formatted(name, Json.text(pod, "spec", "nodeName"));
    List<JsonElement> containers =
        new ArrayList<>(Json.items(pod, "status", "initContainerStatuses"));
    containers.addAll(Json.items(pod, "status", "containerStatuses"));
    for (JsonElement container : containers) {
      String reason = Json.text(container, "state", "waiting", "reason");
      if (PULLS.contains(reason)) {
        return trouble(
            owner.get(),
            Cause.IMAGE,
            "%s cannot pull %s. Check the reference, and the NPUCluster's mirrors and pull secrets.",
            title,
            Json.text(container, "image"));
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
    boolean ready = containers.stream().allMatch(it -> Json.text(it, "ready").equals("true"));
    return before.filter(last -> last.cause() == Cause.CRASH && !ready);
  }

  private static boolean waitsForPort(JsonObject pod) {
    return Json.items(pod, "status", "conditions").stream()
        .anyMatch(
            condition ->
                Json.text(condition, "type").equals("PodScheduled")
                    && Json.text(condition, "status").equals("False")
                    && Json.text(condition, "message").contains("free ports"));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static Optional<Trouble> trouble(
      String daemonSet, Cause cause, String format, Object... values) {
    return Optional.of(new Trouble(daemonSet, cause, format.formatted(values)));
  }
}
