package io.npukit.examples.extender;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.npukit.kube.KubeJson;
import io.npukit.volcano.PodAnnotations;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Binds pods. Only here does an extender learn which node the scheduler chose, in time to count the
 * pod there or to refuse. It believes the caller in nothing else. Thread-safe.
 */
final class Binder {
  private static final Logger LOG = LoggerFactory.getLogger(Binder.class);

  private final Cluster cluster;
  private final PodApi api;
  private final String schedulerName;

  Binder(Cluster cluster, PodApi api, String schedulerName) {
    this.cluster = cluster;
    this.api = api;
    this.schedulerName = schedulerName;
  }

  /**
   * Returns why the pod is not bound, or may not be. The scheduler then tries it again.
   *
   * @param counted runs as soon as the pod is counted on its node, before the binding is sent
   */
  Optional<String> bind(Cluster.Reservation wish, Runnable counted) {
    try {
      Optional<JsonObject> found = find(wish);
      if (found.isEmpty()) {
        return Optional.of("The pod is gone.");
      }
      JsonObject pod = found.get();
      Optional<Demand> demand = Demand.of(pod, cluster.types());
      if (demand.isEmpty() || !KubeJson.text(pod, "spec", "schedulerName").equals(schedulerName)) {
        return Optional.of(
            "The NPU extender binds only pods that ask for whole NPUs and name the scheduler %s."
                    .formatted(schedulerName)
                + " Match its -schedulerName and -names to the scheduler's configuration.");
      }
      boolean again = cluster.isReserved(wish);
      Verdict verdict = cluster.reserve(wish, demand.get());
      if (!verdict.fits()) {
        return Optional.of(
            "The NPU extender refuses %s: %s".formatted(wish.node(), verdict.reason()));
      }
      counted.run();
      Optional<String> refusal = api.bind(wish.namespace(), wish.name(), binding(wish, pod));
      // A second attempt may be refused because the first has arrived.
      if (refusal.isPresent() && !again) {
        cluster.release(wish);
      }
      return refusal;
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** Asks the API server about the pods that the watch should have shown by now. */
  void reviewOverdue() {
    for (Cluster.Reservation reservation : cluster.overdue()) {
      try {
        if (find(reservation)
            .flatMap(pod -> Tenant.of(pod, cluster.types()))
            .filter(tenant -> tenant.node().equals(reservation.node()))
            .isEmpty()) {
          cluster.expire(reservation);
        }
      } catch (IOException e) {
        LOG.warn("Cannot tell if a pod was bound, so its NPUs stay reserved. {}", e.getMessage());
        return;
      }
    }
  }

  private Optional<JsonObject> find(Cluster.Reservation wish) throws IOException {
    return api.get(wish.namespace(), wish.name())
        .filter(pod -> KubeJson.text(pod, "metadata", "uid").equals(wish.uid()));
  }

  private static JsonObject binding(Cluster.Reservation wish, JsonObject pod) {
    JsonObject binding = new JsonObject();
    binding.addProperty("apiVersion", "v1");
    binding.addProperty("kind", "Binding");
    Json.put(binding, new JsonPrimitive(wish.name()), "metadata", "name");
    Json.put(binding, new JsonPrimitive(wish.uid()), "metadata", "uid");
    Json.put(binding, new JsonPrimitive("Node"), "target", "kind");
    Json.put(binding, new JsonPrimitive(wish.node()), "target", "name");
    if (PodAnnotations.isServed(KubeJson.texts(pod, "metadata", "annotations"))) {
      // The copy of a pod that has run would seem to have the chips of its original.
      Json.put(
          binding,
          new JsonPrimitive("0"),
          "metadata",
          "annotations",
          PodAnnotations.PREDICATE_TIME);
    }
    return binding;
  }
}
