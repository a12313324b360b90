package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates, repairs and deletes objects, and leaves those of others alone. Not thread-safe. */
public final class Applier {
  private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
  private static final Duration AFTER_TROUBLE = Duration.ofSeconds(2);
  private static final Duration AFTER_REFUSAL = Duration.ofSeconds(10);

  private final KubeClient client;
  private final Alarm alarm;
  private final Map<String, Failure> failures = new HashMap<>();

  /** By path, the repair that an admission webhook undid as we wrote. It would do so again. */
  private final Map<String, Repair> overruled = new HashMap<>();

  /** An edit may call for the same patch, but gives the object another generation. */
  private record Repair(String generation, JsonObject patch) {}

  private record Failure(JsonObject request, Outcome outcome, Instant retry) {}

  private interface Write {
    void send() throws KubeException;
  }

  /** After a failure, the alarm asks for another pass. */
  public Applier(KubeClient client, Alarm alarm) {
    this.client = client;
    this.alarm = alarm;
  }

  /** Makes an object as wanted, judging by the mirror of its collection. */
  public Outcome apply(Resource resource, Mirror mirror, JsonObject wanted) {
    String path = resource.path(wanted);
    String title = KubeJson.text(wanted, "kind") + " " + Mirror.key(wanted);
    long mark = mirror.mark();
    Optional<JsonObject> live = mirror.find(wanted);
    if (live.isEmpty()) {
      String collection = resource.in(KubeJson.text(wanted, "metadata", "namespace"));
      return attempt(
          "create " + title,
          path,
          wanted,
          () ->
              stored(path, mirror, mark, wanted, client.create(collection, Drift.stamped(wanted))));
    } else if (!Ownership.isOurs(live.get())) {
      return new Outcome.Held(
          Component.State.FAILED,
          "%s exists and is not the operator's, so it is left alone. Delete it, and the operator creates its own."
              .formatted(title));
    } else if (Ownership.isEnding(live.get())) {
      return new Outcome.Held(
          Component.State.PROGRESSING,
          "%s is being deleted, and will be created again.".formatted(title));
    }
    Optional<Repair> repair = repair(live.get(), wanted);
    if (repair.isEmpty() || repair.get().equals(overruled.get(path))) {
      failures.remove(path);
      return new Outcome.Done();
    }
    return attempt(
        "update " + title,
        path,
        repair.get().patch(),
        () -> stored(path, mirror, mark, wanted, client.mergePatch(path, repair.get().patch())));
  }

  /** Deletes the object that has another's namespace and name, if it is ours. */
  public Outcome remove(Resource resource, Mirror mirror, JsonObject namesake) {
    String path = resource.path(namesake);
    long mark = mirror.mark();
    Optional<JsonObject> live =
        mirror.find(namesake).filter(Ownership::isOurs).filter(it -> !Ownership.isEnding(it));
    overruled.remove(path);
    if (live.isEmpty()) {
      failures.remove(path);
      return new Outcome.Done();
    }
    String uid = KubeJson.text(live.get(), "metadata", "uid");
    return attempt(
        "delete %s %s".formatted(resource.plural(), Mirror.key(namesake)),
        path,
        object("uid", uid),
        () -> {
          Calls.delete(client, path, uid);
          mirror.wrote(mark, namesake, Optional.empty());
        });
  }

  private static Optional<Repair> repair(JsonObject live, JsonObject wanted) {
    return Drift.repair(live, wanted)
        .map(patch -> new Repair(KubeJson.text(live, "metadata", "generation"), patch));
  }

  private void stored(String path, Mirror mirror, long mark, JsonObject wanted, JsonObject stored) {
    overruled.compute(path, (key, old) -> repair(stored, wanted).orElse(null));
    mirror.wrote(mark, wanted, Optional.of(stored));
  }

  /** Sends a write, unless the same has just failed. A failure asks for a later pass. */
  private Outcome attempt(String what, String path, JsonObject request, Write write) {
    Failure last = failures.get(path);
    if (last != null && last.request().equals(request) && !alarm.hasCome(last.retry())) {
      return last.outcome();
    }
    try {
      write.send();
      failures.remove(path);
      LOG.info("Done: {}.", what);
      return new Outcome.Done();
    } catch (KubeException e) {
      // A conflict means that the watch is behind.
      boolean passes = e.isRetryable() || e.hasStatus(409);
      Outcome outcome =
          passes
              ? new Outcome.Held(
                  Component.State.PROGRESSING,
                  "Trying to %s. The operator's log tells what is in the way.".formatted(what))
              : new Outcome.Held(
                  Component.State.FAILED, "Cannot %s. %s".formatted(what, e.getMessage()));
      if (!e.hasStatus(409) && (last == null || !last.outcome().equals(outcome))) {
        LOG.warn("Cannot {}, and will try again. {}", what, e.getMessage());
      }
      Duration wait = e.retryAfter().orElse(passes ? AFTER_TROUBLE : AFTER_REFUSAL);
      failures.put(path, new Failure(request, outcome, alarm.set(wait)));
      return outcome;
    }
  }
}
