package io.npukit.e2e.operator;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Takes one pod through its life, as a kubelet does. Used under its node's lock. */
final class PodWorker {
  private static final Duration RESTART_DELAY = Duration.ofSeconds(1);

  /** A container, and what its status must remember. */
  private static final class Slot {
    final ContainerSpec spec;
    Optional<Container> container = Optional.empty();
    Optional<Instant> ended = Optional.empty();
    JsonObject waiting = Json.object("reason", "PodInitializing");
    JsonObject lastState = new JsonObject();
    String started = "";
    int starts;

    Slot(ContainerSpec spec) {
      this.spec = spec;
    }

    Optional<Container.Exit> exit() {
      return container.flatMap(Container::exit);
    }

    boolean runs() {
      return container.isPresent() && exit().isEmpty();
    }

    boolean succeeded() {
      return exit().filter(exit -> exit.status() == 0).isPresent();
    }
  }

  private final SimulatedNode node;
  private final Api api;
  private final List<Slot> slots;
  private final String restartPolicy;
  private JsonObject pod;
  private JsonObject reported = new JsonObject();
  private boolean terminated;

  PodWorker(SimulatedNode node, Api api, JsonObject pod) {
    this.node = node;
    this.api = api;
    this.pod = pod;
    this.slots = ContainerSpec.of(pod).stream().map(Slot::new).toList();
    this.restartPolicy = KubeJson.text(pod, "spec", "restartPolicy");
  }

  static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  boolean runs(Predicate<ContainerSpec> wanted) {
    return slots.stream().anyMatch(slot -> wanted.test(slot.spec) && slot.runs());
  }

  /** Does what is due, and tells whether more will be without news from the API server. */
  boolean sync(JsonObject seen) {
    if (versionOf(seen) > versionOf(pod)) {
      pod = seen;
    }
    if (!KubeJson.text(pod, "metadata", "deletionTimestamp").isEmpty()) {
      return node.holdsDeletionOf(Api.nameOf(pod)) || finishDeletion();
    } else if (hasEnded()) {
      kill();
      return false;
    }
    for (Slot slot : slots) {
      advance(slot);
      if (slot.spec.init() && !slot.succeeded()) {
        break;
      }
    }
    report();
    return !hasEnded() && !isReady();
  }

  void kill() {
    slots.forEach(slot -> slot.container.ifPresent(Container::kill));
  }

  /** After a boot, a pod that may restart begins with its init containers again. */
  void forgetContainers() {
    if (!restartPolicy.equals("Never")) {
      slots.forEach(slot -> slot.container = Optional.empty());
      report();
    }
  }

  private boolean finishDeletion() {
    if (!terminated) {
      terminated = true;
      slots.forEach(slot -> slot.container.ifPresent(Container::terminate));
    }
    if (slots.stream().anyMatch(Slot::runs)) {
      return true;
    }
    if (!hasEnded()) {
      report();
    }
    if (!KubeJson.text(pod, "metadata", "deletionGracePeriodSeconds").equals("0")) {
      // KubeClient's delete has no grace period. No budget holds up a pod that has ended.
      JsonObject eviction =
          Json.object(
              "metadata", Json.object("name", Api.nameOf(pod)),
              "deleteOptions", Json.object("gracePeriodSeconds", 0));
      Api.unless(404, () -> api.create(Api.podPath(pod) + "/eviction", eviction));
    }
    return false;
  }

  private void advance(Slot slot) {
    if (slot.exit().isPresent()) {
      slot.ended = slot.ended.or(() -> Optional.of(Instant.now()));
      if (!restarts(slot) || slot.ended.get().plus(RESTART_DELAY).isAfter(Instant.now())) {
        return;
      }
      slot.lastState = stateOf(slot);
      slot.container = Optional.empty();
    }
    if (slot.container.isEmpty()) {
      Optional<JsonObject> obstacle = node.obstacle(slot.spec);
      obstacle.ifPresent(why -> slot.waiting = why);
      if (obstacle.isEmpty()) {
        slot.container = Optional.of(node.start(slot.spec));
        slot.ended = Optional.empty();
        slot.started = now();
        slot.starts++;
      }
    }
  }

  private boolean restarts(Slot slot) {
    return !restartPolicy.equals("Never")
        && (!slot.succeeded() || (restartPolicy.equals("Always") && !slot.spec.init()));
  }

  private boolean hasEnded() {
    return Set.of("Succeeded", "Failed").contains(KubeJson.text(pod, "status", "phase"));
  }

  private boolean isReady() {
    return slots.stream().allMatch(slot -> slot.spec.init() || slot.runs());
  }

  private void report() {
    // Each state is read once, so that the phase never says more than they do.
    List<JsonObject> init = statuses(true);
    List<JsonObject> main = statuses(false);
    String ready =
        main.stream().allMatch(each -> each.get("ready").getAsBoolean()) ? "True" : "False";
    JsonObject status =
        Json.object(
            "phase", phase(init, main), "initContainerStatuses", init, "containerStatuses", main);
    List<JsonElement> conditions = new ArrayList<>(KubeJson.items(pod, "status", "conditions"));
    boolean asSaid =
        conditions.stream()
            .anyMatch(each -> isReadiness(each) && KubeJson.text(each, "status").equals(ready));
    if (asSaid && status.equals(reported)) {
      return;
    }
    JsonObject patch = status.deepCopy();
    if (!asSaid) {
      conditions.removeIf(PodWorker::isReadiness);
      for (String type : List.of("ContainersReady", "Ready")) {
        conditions.add(Json.object("type", type, "status", ready, "lastTransitionTime", now()));
      }
      patch.add("conditions", Json.object("all", conditions).get("all"));
    }
    JsonObject body = Json.object("metadata", Json.object("uid", Api.uidOf(pod)), "status", patch);
    Api.unless(404, () -> api.patch(Api.podPath(pod) + "/status", body))
        .ifPresent(stored -> pod = stored);
    reported = status;
  }

  private String phase(List<JsonObject> init, List<JsonObject> main) {
    Function<JsonObject, String> code =
        each -> KubeJson.text(each, "state", "terminated", "exitCode");
    List<String> codes = main.stream().map(code).toList();
    boolean succeeded = codes.stream().allMatch("0"::equals);
    boolean initFailed = init.stream().map(code).anyMatch(each -> each.matches("[1-9].*"));
    if (succeeded && (terminated || !restartPolicy.equals("Always"))) {
      return "Succeeded";
    } else if (terminated
        || (restartPolicy.equals("Never") && (initFailed || !codes.contains("")))) {
      return "Failed";
    }
    return slots.stream().anyMatch(slot -> !slot.spec.init() && slot.starts > 0)
        ? "Running"
        : "Pending";
  }

  private List<JsonObject> statuses(boolean init) {
    return slots.stream()
        .filter(slot -> slot.spec.init() == init)
        .map(
            slot -> {
              JsonObject state = stateOf(slot);
              return Json.object(
                  "name",
                  slot.spec.name(),
                  "image",
                  slot.spec.image(),
                  "imageID",
                  "",
                  "ready",
                  init ? slot.succeeded() : state.has("running"),
                  "restartCount",
                  Math.max(0, slot.starts - 1),
                  "lastState",
                  slot.lastState,
                  "state",
                  state);
            })
        .toList();
  }

  private static JsonObject stateOf(Slot slot) {
    if (slot.container.isEmpty()) {
      return Json.object("waiting", slot.waiting);
    }
    return slot.exit()
        .map(
            exit ->
                Json.object(
                    "terminated",
                    Json.object(
                        "exitCode",
                        exit.status(),
                        "reason",
                        exit.status() == 0 ? "Completed" : "Error",
                        "message",
                        exit.message(),
                        "startedAt",
                        slot.started,
                        "finishedAt",
                        slot.started)))
        .orElseGet(() -> Json.object("running", Json.object("startedAt", slot.started)));
  }

  private static boolean isReadiness(JsonElement condition) {
    return KubeJson.text(condition, "type").endsWith("Ready");
  }

  private static long versionOf(JsonObject object) {
    return Long.parseLong(KubeJson.text(object, "metadata", "resourceVersion"));
  }
}
