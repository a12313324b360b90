package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Part;
import java.util.Optional;

/**
 * How far a DaemonSet's pods have come.
 *
 * @param seen whether the counts are about its present spec
 * @param created how many nodes have a pod
 * @param ready how many pods are ready and up to date, at the least
 */
record Rollout(String name, boolean seen, int desired, int created, int ready) {
  static Rollout of(JsonObject daemonSet) {
    String generation = KubeJson.text(daemonSet, "metadata", "generation");
    boolean seen = KubeJson.text(daemonSet, "status", "observedGeneration").equals(generation);
    int created = DaemonSets.count(daemonSet, "currentNumberScheduled");
    int outdated = created - DaemonSets.count(daemonSet, "updatedNumberScheduled");
    return new Rollout(
        KubeJson.text(daemonSet, "metadata", "name"),
        seen,
        DaemonSets.count(daemonSet, "desiredNumberScheduled"),
        created,
        seen ? Math.max(0, DaemonSets.count(daemonSet, "numberReady") - outdated) : 0);
  }

  boolean lacksPods() {
    return seen && created < desired;
  }

  /**
   * Returns the component's state.
   *
   * @param stuck whether it has lacked the same pods for long. A DaemonSet's status does not say
   *     that its pods are refused.
   */
  Component judge(Part part, String image, Optional<Trouble> trouble, boolean stuck) {
    Component.State state = Component.State.PROGRESSING;
    String message;
    if (trouble.isPresent() && trouble.get().cause() != Trouble.Cause.PORT) {
      state = Component.State.FAILED;
      message = trouble.get().message();
    } else if (stuck) {
      state = Component.State.FAILED;
      message =
          "DaemonSet %s cannot create its pods. `kubectl describe daemonset` tells why; often Pod Security does not allow privileged pods in the namespace."
              .formatted(name);
    } else if (seen && ready >= desired) {
      state = Component.State.READY;
      message = "";
    } else {
      message =
          trouble
              .map(Trouble::message)
              .orElse("Waiting for the pods of DaemonSet %s.".formatted(name));
    }
    return new Component(part.word(), state, image, desired, ready, message);
  }
}
