package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows our pods, and keeps only what is wrong with them. Thread-safe. */
final class PodTroubles implements Watch.Listener {
  private final Runnable changed;
  private final Map<String, Trouble> byPod = new HashMap<>();
  private volatile boolean synced;

  PodTroubles(Runnable changed) {
    this.changed = changed;
  }

  boolean isSynced() {
    return synced;
  }

  /** Returns the gravest trouble of a DaemonSet's pods; among equals, always the same one. */
  synchronized Optional<Trouble> of(String daemonSet) {
    return byPod.values().stream()
        .filter(trouble -> trouble.daemonSet().equals(daemonSet))
        .min(Comparator.comparing(Trouble::cause).thenComparing(Trouble::message));
  }

  /** Thousands of sound pods leave nothing behind. */
  @Override
  public JsonObject trim(JsonObject pod) {
    return judge(pod).isPresent() ? pod : new JsonObject();
  }

  @Override
  public void listed(List<JsonObject> pods) {
    Map<String, Trouble> troubles = new HashMap<>();
    pods.forEach(pod -> judge(pod).ifPresent(trouble -> troubles.put(uid(pod), trouble)));
    synchronized (this) {
      byPod.clear();
      byPod.putAll(troubles);
    }
    synced = true;
    changed.run();
  }

  @Override
  public void changed(JsonObject pod) {
    note(pod, judge(pod));
  }

  @Override
  public void deleted(JsonObject pod) {
    note(pod, Optional.empty());
  }

  private synchronized Optional<Trouble> judge(JsonObject pod) {
    return Trouble.of(pod, Optional.ofNullable(byPod.get(uid(pod))));
  }

  private void note(JsonObject pod, Optional<Trouble> trouble) {
    Trouble before;
    synchronized (this) {
      before = trouble.isPresent() ? byPod.put(uid(pod), trouble.get()) : byPod.remove(uid(pod));
    }
    if (!trouble.equals(Optional.ofNullable(before))) {
      changed.run();
    }
  }

  private static String uid(JsonObject pod) {
    return KubeJson.text(pod, "metadata", "uid");
  }
}
