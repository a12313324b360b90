package io.npukit.benchmarks.soak;

import static io.npukit.benchmarks.support.VolcanoCluster.NODE;
import static io.npukit.benchmarks.support.VolcanoCluster.PODS;
import static io.npukit.benchmarks.support.VolcanoCluster.TYPE;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.benchmarks.support.VolcanoCluster;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.ContainerRequest.Kind;
import io.npukit.volcano.PodAnnotations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the scheduler's and the kubelet's writes to pods, through any outage of the API server. */
record PodWriter(KubeClient client) {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final long RETRY_MILLIS = 200;
  private static final int NOT_FOUND = 404;
  private static final int CONFLICT = 409;

  private interface Request {
    JsonObject send() throws KubeException;
  }

  static long revision(JsonObject object) {
    return object.getAsJsonObject("metadata").get("resourceVersion").getAsLong();
  }

  /** Creates a pod that is bound already. The name must be free. */
  Job create(String name, Shape shape, Optional<ChipSet> claim)
      throws KubeException, InterruptedException {
    long now = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    Map<String, String> annotations =
        claim.map(chips -> PodAnnotations.claim(TYPE, chips, now)).orElse(Map.of());
    Map<String, Object> spec =
        Map.of(
            "nodeName",
            NODE,
            "restartPolicy",
            "Never",
            "automountServiceAccountToken",
            false,
            "initContainers",
            describe(shape, false),
            "containers",
            describe(shape, true));
    JsonObject pod =
        json(Map.of("metadata", Map.of("name", name, "annotations", annotations), "spec", spec));
    JsonObject stored =
        persist(() -> client.create(PODS, pod), CONFLICT, () -> client.get(PODS + "/" + name));
    return new Job(VolcanoCluster.idOf(stored), shape, claim);
  }

  JsonObject read(Job job) throws KubeException, InterruptedException {
    return persist(() -> client.get(path(job)));
  }

  /** Reports the pod as admitted, in this phase, and returns it as stored. */
  JsonObject setPhase(Job job, String phase) throws KubeException, InterruptedException {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    JsonObject patch = json(Map.of("status", Map.of("phase", phase, "startTime", now)));
    return persist(() -> client.mergePatch(path(job) + "/status", patch));
  }

  /** Deletes a pod that has ended, which goes at once. */
  void delete(Job job) throws KubeException, InterruptedException {
    Request delete =
        () -> {
          client.delete(path(job), job.id().uid());
          return new JsonObject();
        };
    persist(delete, NOT_FOUND, JsonObject::new);
  }

  /** A write that got no answer may have taken effect, and its repetition then has this status. */
  private static JsonObject persist(Request write, int statusIfDone, Request ifDone)
      throws KubeException, InterruptedException {
    try {
      return persist(write);
    } catch (KubeException e) {
      if (e.status().orElse(0) != statusIfDone) {
        throw e;
      }
      return persist(ifDone);
    }
  }

  private static JsonObject persist(Request request) throws KubeException, InterruptedException {
    long began = System.nanoTime();
    while (true) {
      try {
        return request.send();
      } catch (KubeException e) {
        if (!e.isRetryable() || System.nanoTime() - began > PATIENCE.toNanos()) {
          throw e;
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  private static List<Map<String, Object>> describe(Shape shape, boolean apps) {
    return shape.containers().stream()
        .filter(container -> (container.kind() == Kind.APP) == apps)
        .map(PodWriter::describe)
        .toList();
  }

  private static Map<String, Object> describe(ContainerRequest request) {
    Map<String, Object> container = new HashMap<>();
    container.put("name", request.name());
    container.put("image", "localhost/job:1");
    container.put("resources", Map.of("limits", Map.of(TYPE.resource(), request.count())));
    if (request.kind() == Kind.SIDECAR) {
      container.put("restartPolicy", "Always");
    }
    return container;
  }

  private static String path(Job job) {
    return PODS + "/" + job.id().name();
  }

  private static JsonObject json(Map<String, Object> fields) {
    return new Gson().toJsonTree(fields).getAsJsonObject();
  }
}
