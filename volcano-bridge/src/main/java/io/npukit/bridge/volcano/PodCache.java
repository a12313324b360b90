package io.npukit.bridge.volcano;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.node.LiveNode;
import io.npukit.node.ledger.PodFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * The node's pods as the API server last showed them. A failure leaves them as they were. The node
 * hears of each change before any reader of this cache does. Thread-safe.
 */
final class PodCache implements AutoCloseable {
  private static final long DEPARTURE_CHECK_MILLIS = 500;

  private final LiveNode node;
  private final PodReader reader;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final Watch watch;
  private volatile Optional<List<BoundPod>> pods = Optional.empty();
  private volatile Departures departures = Departures.NONE;
  private final Map<String, Long> firstSeenNanos = new HashMap<>();
  private boolean checkDue;

  PodCache(
      LiveNode node, KubeClient client, PodReader reader, PublishSettings settings, Rights rights) {
    this.node = node;
    this.reader = reader;
    this.watch =
        client.follow(
            KubeClient.path("api", "v1", "pods")
                + KubeClient.query(Map.of("fieldSelector", "spec.nodeName=" + settings.nodeName())),
            settings.pollPeriod(),
            new Listener(rights));
  }

  PodReader reader() {
    return reader;
  }

  /** Returns all pods, with chips or without; empty until they have been listed. */
  Optional<List<BoundPod>> pods() {
    return pods;
  }

  /** Returns whether a pod that was deleted by force still counts as holding chips. */
  boolean hasDepartures() {
    return !departures.isEmpty();
  }

  /** Returns how long ago a waiting pod first showed; zero for any other. */
  synchronized Duration waitOf(String kubeletUid) {
    long now = System.nanoTime();
    return Duration.ofNanos(now - firstSeenNanos.getOrDefault(kubeletUid, now));
  }

  /** Runs the action, which must not block, after each change. */
  void onChange(Runnable action) {
    listeners.add(action);
  }

  /** Returns whether changes arrive as they happen. */
  boolean isStreaming() {
    return watch.isStreaming();
  }

  Optional<Instant> lastSync() {
    return watch.lastSync();
  }

  /** Lists the pods now, and returns whether that worked in time. */
  boolean refresh(Duration wait) throws InterruptedException {
    return watch.refresh(wait);
  }

  /** Waits until the pods differ from {@code seen}, or the time has passed. */
  synchronized void awaitChange(List<BoundPod> seen, Duration wait) throws InterruptedException {
    long end = System.nanoTime() + wait.toNanos();
    while (pods.equals(Optional.of(seen)) && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
  }

  @Override
  public void close() {
    watch.close();
  }

  private synchronized void show(List<BoundPod> all) {
    Departures next =
        departures.after(pods.orElse(List.of()), all, node.snapshot(), System.nanoTime());
    List<PodFacts> facts = new ArrayList<>(next.facts(reader.type()));
    all.stream().filter(BoundPod::usesNpus).forEach(pod -> facts.add(pod.facts(reader.type())));
    node.recordPods(facts);
    noteWaiting(facts);
    departures = next;
    pods = Optional.of(all);
    notifyAll();
    listeners.forEach(Runnable::run);
    if (!next.isEmpty() && !checkDue) {
      checkDue = true;
      CompletableFuture.delayedExecutor(DEPARTURE_CHECK_MILLIS, TimeUnit.MILLISECONDS)
          .execute(this::checkDepartures);
    }
  }

  private void noteWaiting(List<PodFacts> facts) {
    Set<String> waiting =
        facts.stream()
            .filter(pod -> pod.stage() == PodFacts.Stage.WAITING)
            .map(PodFacts::uid)
            .collect(toSet());
    firstSeenNanos.keySet().retainAll(waiting);
    waiting.forEach(uid -> firstSeenNanos.putIfAbsent(uid, System.nanoTime()));
  }

  private synchronized void checkDepartures() {
    checkDue = false;
    pods.ifPresent(this::show);
  }

  private final class Listener implements Watch.Listener {
    private final Rights rights;
    private final Map<String, BoundPod> byUid = new TreeMap<>();

    Listener(Rights rights) {
      this.rights = rights;
    }

    @Override
    public JsonObject trim(JsonObject pod) {
      return reader.trim(pod);
    }

    @Override
    public void listed(List<JsonObject> objects) {
      byUid.clear();
      objects.forEach(pod -> byUid.put(KubeJson.uid(pod), reader.read(pod)));
      show(List.copyOf(byUid.values()));
    }

    @Override
    public void changed(JsonObject pod) {
      byUid.put(KubeJson.uid(pod), reader.read(pod));
      show(List.copyOf(byUid.values()));
    }

    @Override
    public void deleted(JsonObject pod) {
      byUid.remove(KubeJson.uid(pod));
      show(List.copyOf(byUid.values()));
    }

    @Override
    public void polling() {
      rights.missOne();
    }
  }
}
