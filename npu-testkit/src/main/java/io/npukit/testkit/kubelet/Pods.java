package io.npukit.testkit.kubelet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The pods that the stand-in knows. Thread-safe, and never locked during a call to a plugin, which
 * may list the pods in the middle of an admission.
 */
final class Pods {
  private final boolean listEnded;
  private final Map<String, Pod> byKey = new LinkedHashMap<>();

  /** Ended pods with the devices that they had, until the next allocation or device list. */
  private final List<Pod> lingering = new ArrayList<>();

  Pods(boolean listEnded) {
    this.listEnded = listEnded;
  }

  /** Returns what pod resources show. An ended pod holds nothing. */
  synchronized List<Pod> listed() {
    return byKey.values().stream().filter(pod -> listEnded || !pod.ended()).toList();
  }

  synchronized List<Pod> checkpointed() {
    List<Pod> all = new ArrayList<>(lingering);
    all.addAll(byKey.values());
    return all;
  }

  /** Adds a pod, in place of an ended one of its name. */
  synchronized void add(Pod pod) {
    Pod namesake = byKey.get(pod.id().key());
    if (namesake != null && !namesake.ended()) {
      throw new IllegalArgumentException(
          "The pod " + pod.id().key() + " exists. Release it first.");
    }
    byKey.remove(pod.id().key());
    byKey.put(pod.id().key(), pod);
  }

  synchronized void allocated(Pod pod) {
    lingering.clear();
    byKey.put(pod.id().key(), pod);
  }

  synchronized void forgetEnded() {
    lingering.clear();
  }

  synchronized void end(String key) {
    Pod pod = byKey.get(key);
    if (pod == null) {
      throw new IllegalArgumentException("There is no pod " + key);
    }
    lingering.add(pod);
    byKey.put(key, pod.afterItsEnd());
  }

  synchronized void remove(String key) {
    end(key);
    byKey.remove(key);
  }

  synchronized void forgetAll() {
    byKey.clear();
    lingering.clear();
  }
}
