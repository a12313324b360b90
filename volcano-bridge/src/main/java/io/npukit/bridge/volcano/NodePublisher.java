package io.npukit.bridge.volcano;

import io.npukit.kube.EventRecorder;
import io.npukit.kube.KubeClient;
import io.npukit.kube.Watch;
import io.npukit.node.ChipStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.RefusalException;
import io.npukit.volcano.DeviceType;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Follows the node's pods, and publishes the node: its ConfigMap, its labels and annotations, its
 * pods' annotations and its fault Events. Each has a thread of its own, so whatever the API server
 * does, the node's other views never wait for it.
 */
public final class NodePublisher implements AutoCloseable {
  private final LiveNode node;
  private final DeviceType type;
  private final PublishSettings settings;
  private final FaultEvents faultEvents;
  private final EventRecorder recorder;
  private final PodCache pods;
  private final Watch policy;
  private final NodeKeeper host;
  private final ConfigMapKeeper configMap;
  private final PodAnnotator annotator;
  private final long startedNanos = System.nanoTime();
  private List<ChipStatus> reported = List.of();
  private Optional<Set<PodEvents.News>> told = Optional.empty();

  private NodePublisher(
      LiveNode node, KubeClient client, DeviceType type, PublishSettings settings) {
    Rights rights = new Rights();
    this.node = node;
    this.type = type;
    this.settings = settings;
    this.faultEvents = new FaultEvents(settings.reporter(), ZoneId.systemDefault());
    this.recorder = new EventRecorder(client, "device-plugin", settings.nodeName());
    this.policy = PolicyFollower.start(node.admin(), client);
    this.pods = new PodCache(node, client, PodReader.of(node, type), settings, rights);
    this.host = new NodeKeeper(node, client, type, settings, this::wakeWriters);
    this.configMap =
        new ConfigMapKeeper(node, client, type, settings, rights, this::knowsRecoveries);
    this.annotator = new PodAnnotator(node, client, type, settings, rights, pods, host);
  }

  /**
   * Waits until the node has been surveyed, then starts publishing in the background. Faults that
   * are already active get their Events too.
   */
  public static NodePublisher start(LiveNode node, KubeClient client, PublishSettings settings)
      throws InterruptedException {
    DeviceType type = settings.naming().apply(new DeviceType(node.awaitSurvey().deviceType()));
    NodePublisher publisher = new NodePublisher(node, client, type, settings);
    publisher.pods.onChange(publisher.annotator::wake);
    publisher.pods.onChange(publisher::tellPods);
    publisher.host.nodeChanged();
    publisher.host.start();
    publisher.configMap.start();
    publisher.annotator.start();
    node.watch("api-publisher", publisher::publish);
    return publisher;
  }

  /** Returns when the API server last gave word of the node's pods. */
  public Optional<Instant> lastSync() {
    return pods.lastSync();
  }

  /** Returns whether a watch of the pods is open, which may be silent for minutes. */
  public boolean isWatching() {
    return pods.isStreaming();
  }

  PodCache pods() {
    return pods;
  }

  DeviceType type() {
    return type;
  }

  String nodeName() {
    return settings.nodeName();
  }

  /** Returns whether what the admin keeps out of use is unread, and still worth waiting for. */
  boolean awaitsHolds(Duration patience) {
    return !(configMap.hasRead() && knowsRecoveries())
        && System.nanoTime() - startedNanos < patience.toNanos();
  }

  void reportRefusal(BoundPod pod, RefusalException refusal) {
    String message = String.valueOf(refusal.getMessage());
    recorder.record(
        new PodEvents.News(pod.uid(), pod.name(), "NPUClaimRefused", "Allocate", message)
            .at(Instant.now()));
  }

  private boolean knowsRecoveries() {
    return !settings.holdsRecovered() || host.facts().isPresent();
  }

  private void wakeWriters() {
    configMap.wake();
    annotator.wake();
  }

  private void publish() {
    wakeWriters();
    host.nodeChanged();
    List<ChipStatus> chips = node.snapshot().chips();
    faultEvents.between(reported, chips, Instant.now()).forEach(recorder::record);
    reported = chips;
    tellPods();
  }

  /** A pod that has run since before our start has heard of its placement already. */
  private synchronized void tellPods() {
    Optional<List<BoundPod>> known = pods.pods();
    if (known.isEmpty()) {
      return;
    }
    Set<PodEvents.News> now = new HashSet<>(PodEvents.of(node.snapshot(), type, known.get()));
    now.addAll(PodEvents.ofClaims(node.snapshot(), type, known.get(), node.claims().tenants()));
    for (PodEvents.News news : now) {
      if (told.map(earlier -> !earlier.contains(news)).orElse(!news.isOfPlacement())) {
        recorder.record(news.at(Instant.now()));
      }
    }
    told = Optional.of(now);
  }

  /** Stops publishing. What was published stays, and the client stays open. */
  @Override
  public void close() {
    annotator.close();
    configMap.close();
    host.close();
    pods.close();
    policy.close();
    recorder.close();
  }
}
