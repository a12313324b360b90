package io.npukit.bridge.volcano;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.Watch;
import io.npukit.node.LiveNode;
import io.npukit.volcano.DeviceType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * The node's pods as the API server last showed them. A failure leaves them as they were. The node
 * hears of each change before any reader of this cache does. Thread-safe.
 */
final class PodCache implements AutoCloseable {
  private final LiveNode node;
  private final DeviceType type;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final Object changed = new Object();
  private final Watch watch;
  private volatile Optional<List<BoundPod>> pods = Optional.empty();

  PodCache(
      LiveNode node, KubeClient client, DeviceType type, PublishSettings settings, Rights rights) {
    this.node = node;
    this.type = type;
    this.watch =
        client.follow(
            KubeClient.path("api", "v1", "pods")
                + KubeClient.query(Map.of("fieldSelector", "spec.nodeName=" + settings.nodeName())),
            settings.pollPeriod(),
            new Listener(new PodReader(type), rights));
  }

  /** Returns all pods, with chips or without; empty until they have been listed. */
  Optional<List<BoundPod>> pods() {
    return pods;
  }

  /** Runs the action, which must not block, after each change. */
  void onChange(Runnable action) {
    listeners.add(action);
  }

  /** Returns whether changes arrive as they happen. */
  boolean isStreaming() {
    return watch.isStreaming();
  }

  /** Lists the pods now, and returns whether that worked in time. */
  boolean refresh(Duration wait) throws InterruptedException {
    return watch.refresh(wait);
  }

  /** Waits until the pods differ from {@code seen}, or the time has passed. */
  void awaitChange(List<BoundPod> seen, Duration wait) throws InterruptedException {
    long end = System.nanoTime() + wait.toNanos();
    synchronized (changed) {
      while (pods.equals(Optional.of(seen)) && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(changed, end - System.nanoTime());
      }
    }
  }

  @Override
  public void close() {
    watch.close();
  }

  private final class Listener implements Watch.Listener {
    private final PodReader reader;
    private final Rights rights;
    private final Map<String, BoundPod> byUid = new TreeMap<>();

    Listener(PodReader reader, Rights rights) {
      this.reader = reader;
      this.rights = rights;
    }

    @Override
    public JsonObject trim(JsonObject pod) {
      return reader.trim(pod);
    }

    @Override
    public void listed(List<JsonObject> objects) {
      byUid.clear();
      objects.forEach(pod -> byUid.put(Json.uid(pod), reader.read(pod)));
      show();
    }

    @Override
    public void changed(JsonObject pod) {
      byUid.put(Json.uid(pod), reader.read(pod));
      show();
    }

    @Override
    public void deleted(JsonObject pod) {
      byUid.remove(Json.uid(pod));
      show();
    }

    @Override
    public void polling() {
      rights.missOne();
    }

    private void show() {
      List<BoundPod> all = List.copyOf(byUid.values());
      node.recordPods(
          all.stream()
              .filter(pod -> !pod.containers().isEmpty())
              .map(pod -> pod.facts(type))
              .toList());
      synchronized (changed) {
        pods = Optional.of(all);
        changed.notifyAll();
      }
      listeners.forEach(Runnable::run);
    }
  }
}
