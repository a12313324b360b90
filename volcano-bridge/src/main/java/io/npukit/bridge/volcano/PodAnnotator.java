package io.npukit.bridge.volcano;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import com.google.gson.JsonObject;
import io.npukit.kube.Backoff;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.internal.Chore;
import io.npukit.node.LiveNode;
import io.npukit.volcano.DeviceType;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the pods' annotations in line with the ledger, however long that takes. A write names the
 * pod's UID, so it never lands on a later pod of the same name.
 */
final class PodAnnotator implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PodAnnotator.class);
  private static final Duration PATCH_RETRY = Duration.ofMinutes(10);
  private static final Duration NODE_RETRY = Duration.ofSeconds(10);
  private static final int UNPROCESSABLE = 422;

  /** The last write to a pod. The same is not written again before the time. */
  private record Attempt(
      Map<String, String> changes, long notBeforeNanos, Backoff backoff, boolean warned) {}

  private final LiveNode node;
  private final KubeClient client;
  private final DeviceType type;
  private final PublishSettings settings;
  private final Rights rights;
  private final PodCache pods;
  private final NodeKeeper host;
  private final Chore chore;

  // The chore's own.
  private final Map<String, Attempt> attempts = new HashMap<>();
  private long patchAgainNanos = System.nanoTime();
  private long askNodeAgainNanos = System.nanoTime();

  PodAnnotator(
      LiveNode node,
      KubeClient client,
      DeviceType type,
      PublishSettings settings,
      Rights rights,
      PodCache pods,
      NodeKeeper host) {
    this.node = node;
    this.client = client;
    this.type = type;
    this.settings = settings;
    this.rights = rights;
    this.pods = pods;
    this.host = host;
    this.chore = new Chore("pod-annotations", "annotate pods", "patch pods", this::annotateAll);
  }

  void start() {
    chore.start();
  }

  void wake() {
    chore.wake();
  }

  private Duration annotateAll() throws KubeException {
    List<BoundPod> all = pods.pods().orElse(List.of());
    attempts.keySet().retainAll(all.stream().map(BoundPod::uid).toList());
    long pause = Chore.UNTIL_WOKEN.toNanos();
    for (BoundPod pod : all) {
      PodMarks marks = marks();
      if (marks.configurations().lacksNodeIp(pod)) {
        askNode();
        pause = Math.min(pause, NODE_RETRY.toNanos());
      }
      Map<String, String> changes = marks.changes(pod);
      if (!changes.isEmpty()) {
        pause = Math.min(pause, annotateIfDue(pod, changes).notBeforeNanos() - System.nanoTime());
      }
    }
    return Duration.ofNanos(pause).plusMillis(1);
  }

  private PodMarks marks() {
    return new PodMarks(node.settledSnapshot(), type, host.facts(), settings.serverId());
  }

  private void askNode() {
    if (System.nanoTime() - askNodeAgainNanos >= 0) {
      askNodeAgainNanos = System.nanoTime() + NODE_RETRY.toNanos();
      host.readAgain();
    }
  }

  /** Trouble with the API server is thrown. Trouble with one pod holds up no other. */
  private Attempt annotateIfDue(BoundPod pod, Map<String, String> changes) throws KubeException {
    Attempt last = attempts.get(pod.uid());
    if (last != null
        && last.changes().equals(changes)
        && System.nanoTime() - last.notBeforeNanos() < 0) {
      return last;
    }
    Backoff backoff =
        last != null
            ? last.backoff()
            : Backoff.between(Duration.ofMillis(100), Duration.ofMinutes(2));
    boolean warned = last != null && last.warned();
    Duration pause;
    try {
      annotate(pod, changes);
      // The cache shows the write only after the next poll.
      pause = settings.pollPeriod().multipliedBy(2);
    } catch (KubeException e) {
      if (e.status().isEmpty()) {
        throw e;
      }
      pause = backoff.next(e);
      if (!warned && !isRace(e)) {
        warned = true;
        LOG.warn(
            "Cannot annotate the pod {} yet, so it has no rank table and Volcano cannot link it to"
                + " a fault. {}{}",
            pod.name(),
            e.getMessage(),
            e.hasStatus(HTTP_FORBIDDEN) ? " Grant the right to patch pods." : "");
      }
    }
    Attempt attempt = new Attempt(changes, System.nanoTime() + pause.toNanos(), backoff, warned);
    attempts.put(pod.uid(), attempt);
    return attempt;
  }

  /** The pod has changed, gone, or given its name to another, which the cache will soon show. */
  private static boolean isRace(KubeException failure) {
    return List.of(HTTP_CONFLICT, HTTP_NOT_FOUND, UNPROCESSABLE)
        .contains(failure.status().orElse(0));
  }

  private void annotate(BoundPod pod, Map<String, String> changes) throws KubeException {
    String path =
        KubeClient.path(
            "api", "v1", "namespaces", pod.name().namespace(), "pods", pod.name().name());
    if (System.nanoTime() - patchAgainNanos < 0) {
      try {
        update(path, pod);
        return;
      } catch (KubeException e) {
        if (!e.hasStatus(HTTP_FORBIDDEN)) {
          throw e;
        }
        // The role has changed, as when ours replaces the vendor's.
        patchAgainNanos = System.nanoTime();
      }
    }
    JsonObject patch = new JsonObject();
    KubeJson.open(patch, "metadata").addProperty("uid", pod.uid());
    try {
      client.mergePatch(path, annotated(patch, changes));
      return;
    } catch (KubeException e) {
      if (!e.hasStatus(HTTP_FORBIDDEN)) {
        throw e;
      }
    }
    update(path, pod);
    patchAgainNanos = System.nanoTime() + PATCH_RETRY.toNanos();
    rights.missOne();
  }

  /** The object goes back with every field that it came with, and with its resource version. */
  private void update(String path, BoundPod pod) throws KubeException {
    JsonObject current = client.get(path);
    if (KubeJson.uid(current).equals(pod.uid())) {
      Map<String, String> changes = marks().changes(pods.reader().read(current));
      if (!changes.isEmpty()) {
        client.replace(path, annotated(current, changes));
      }
    }
  }

  private static JsonObject annotated(JsonObject pod, Map<String, String> changes) {
    JsonObject annotations = KubeJson.open(KubeJson.open(pod, "metadata"), "annotations");
    changes.forEach(annotations::addProperty);
    return pod;
  }

  @Override
  public void close() {
    chore.close();
  }
}
