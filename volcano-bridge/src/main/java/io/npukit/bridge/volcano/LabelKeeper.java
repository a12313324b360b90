package io.npukit.bridge.volcano;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.Backoff;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the wanted labels on the Node, patching only those that differ. Runs until interrupted. */
final class LabelKeeper implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(LabelKeeper.class);
  private static final int CONFLICT = 409;
  private static final int FORBIDDEN = 403;

  /** A Node that is deleted and registered again has lost its labels. */
  private static final Duration RECHECK = Duration.ofMinutes(10);

  /** The chips report their sizes one by one; this makes one write of them. */
  private static final Duration SETTLING = Duration.ofMillis(200);

  private static final Duration LONG_PAUSE = Duration.ofMinutes(1);

  private final KubeClient client;
  private final String nodeName;
  private final Semaphore changed = new Semaphore(0);
  private volatile Map<String, String> wanted = Map.of();
  private String lastFailure = "";

  LabelKeeper(KubeClient client, String nodeName) {
    this.client = client;
    this.nodeName = nodeName;
  }

  /** Never blocks. Call it from one thread. */
  void want(Map<String, String> labels) {
    if (!labels.equals(wanted)) {
      wanted = labels;
      changed.release();
    }
  }

  @Override
  public void run() {
    try {
      while (true) {
        if (changed.tryAcquire(RECHECK.toMillis(), TimeUnit.MILLISECONDS)) {
          Thread.sleep(SETTLING.toMillis());
        }
        writePatiently();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void writePatiently() throws InterruptedException {
    for (Backoff backoff = Backoff.standard(); ; ) {
      changed.drainPermits();
      try {
        write(wanted);
        lastFailure = "";
        return;
      } catch (KubeException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        complain(e);
        boolean forbidden = e.status().orElse(0) == FORBIDDEN;
        Thread.sleep(backoff.next(e).plus(forbidden ? LONG_PAUSE : Duration.ZERO).toMillis());
      } catch (RuntimeException e) {
        // Labels are never worth the plugin's life. Nobody has checked the message for secrets.
        LOG.error("Labelling the Node {} failed with {}.", nodeName, e.getClass().getName());
        Thread.sleep(LONG_PAUSE.toMillis());
      }
    }
  }

  private void write(Map<String, String> labels) throws KubeException {
    if (labels.isEmpty()) {
      return;
    }
    JsonObject metadata =
        child(client.get(KubeClient.path("api", "v1", "nodes", nodeName)), "metadata");
    Map<String, String> present = new HashMap<>();
    child(metadata, "labels")
        .asMap()
        .forEach(
            (key, value) -> present.put(key, value.isJsonPrimitive() ? value.getAsString() : ""));
    Map<String, String> changes = NodeLabels.changes(labels, present);
    if (!changes.isEmpty()) {
      // Both the vendor's roles allow this subresource, and it takes labels.
      client.mergePatch(
          KubeClient.path("api", "v1", "nodes", nodeName, "status"),
          patch(changes, metadata.get("resourceVersion")));
      LOG.info("Labelled the Node {} with {}.", nodeName, changes);
    }
  }

  private static JsonObject patch(Map<String, String> changes, @Nullable JsonElement version) {
    JsonObject labels = new JsonObject();
    changes.forEach(labels::addProperty);
    JsonObject metadata = new JsonObject();
    metadata.add("labels", labels);
    if (changes.containsKey(NodeLabels.SERVER_TYPE) && version != null) {
      // That label is written only if absent, which must still hold when the patch arrives.
      metadata.add("resourceVersion", version);
    }
    JsonObject patch = new JsonObject();
    patch.add("metadata", metadata);
    return patch;
  }

  private static JsonObject child(JsonObject parent, String name) {
    return parent.get(name) instanceof JsonObject child ? child : new JsonObject();
  }

  private void complain(KubeException failure) {
    String kind = failure.status().toString();
    if (failure.status().orElse(0) != CONFLICT && !kind.equals(lastFailure)) {
      lastFailure = kind;
      LOG.warn(
          "Cannot label the Node {} yet; its chips are served all the same. {}{}",
          nodeName,
          failure.getMessage(),
          failure.status().orElse(0) == FORBIDDEN
              ? " Grant the rights to get nodes and to patch nodes/status."
              : "");
    }
  }
}
