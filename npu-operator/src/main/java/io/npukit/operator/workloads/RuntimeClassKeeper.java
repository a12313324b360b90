package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import java.util.List;
import java.util.Optional;

/** Provides RuntimeClass {@code ascend}, unless someone else does. Not thread-safe. */
record RuntimeClassKeeper(RuntimeClassWatch watch, Applier applier) {
  private static final String NAME = "runtime-class";

  static JsonObject manifest(
      Resource resource, NpuCluster.Integration integration, List<JsonObject> owners) {
    return object(
        "apiVersion",
        resource.apiVersion(),
        "kind",
        "RuntimeClass",
        "metadata",
        Ownership.metadata("", Names.RUNTIME_CLASS, Ownership.labels(NAME), owners),
        "handler",
        integration == NpuCluster.Integration.CDI ? "runc" : Names.RUNTIME_CLASS);
  }

  Component reconcile(NpuCluster.Integration integration, List<JsonObject> owners) {
    Resource resource = watch.resource();
    Mirror mirror = watch.mirror();
    JsonObject wanted = manifest(resource, integration, owners);
    if (integration == NpuCluster.Integration.NONE) {
      return applier.remove(resource, mirror, wanted).as(NAME, Component.State.DISABLED);
    }
    Optional<JsonObject> live = mirror.find(wanted);
    if (live.isPresent() && !Ownership.isOurs(live.get())) {
      String note =
          "RuntimeClass %s is not the operator's, and is used as it is. Its handler is %s."
              .formatted(Names.RUNTIME_CLASS, KubeJson.text(live.get(), "handler"));
      return new Component(NAME, Component.State.READY, "", 0, 0, note);
    } else if (live.isPresent()
        && !KubeJson.text(live.get(), "handler").equals(KubeJson.text(wanted, "handler"))) {
      // A handler cannot be changed.
      Outcome removal = applier.remove(resource, mirror, wanted);
      if (removal instanceof Outcome.Held || mirror.find(wanted).isPresent()) {
        return removal
            .and(
                new Outcome.Held(
                    Component.State.PROGRESSING, "The class is replaced, for its new handler."))
            .as(NAME, Component.State.READY);
      }
    }
    return applier.apply(resource, mirror, wanted).as(NAME, Component.State.READY);
  }
}
