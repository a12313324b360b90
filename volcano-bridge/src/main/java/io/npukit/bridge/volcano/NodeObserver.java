package io.npukit.bridge.volcano;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.kube.internal.Chore;
import io.npukit.node.LiveNode;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Compares the node with what another plugin publishes of it, and logs each change of the result.
 * It only reads from the API server. Thread-safe.
 */
public final class NodeObserver implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeObserver.class);

  /** The vendor's plugin publishes a change up to two periods late. */
  private static final int ROUNDS_TO_COUNT = 3;

  private final LiveNode node;
  private final KubeClient client;
  private final DeviceType type;
  private final PublishSettings settings;
  private final PodCache pods;
  private final Watch policy;
  private final Separations separations;
  private final Chore chore;
  private final Deque<List<String>> rounds = new ArrayDeque<>();
  private volatile List<String> report = List.of("Nothing has been compared yet.");

  private NodeObserver(
      LiveNode node, KubeClient client, DeviceType type, PublishSettings settings) {
    this.node = node;
    this.client = client;
    this.type = type;
    this.settings = settings;
    this.policy = PolicyFollower.start(node.admin(), client);
    this.pods = new PodCache(node, client, PodReader.of(node, type), settings, new Rights());
    this.separations = new Separations(node, type);
    this.chore =
        new Chore(
            "observer",
            "compare with the running plugin",
            "get nodes and configmaps",
            this::compare);
  }

  /** Waits until the node has been surveyed, then starts comparing in the background. */
  public static NodeObserver start(LiveNode node, KubeClient client, PublishSettings settings)
      throws InterruptedException {
    DeviceType type = settings.naming().apply(new DeviceType(node.awaitSurvey().deviceType()));
    NodeObserver observer = new NodeObserver(node, client, type, settings);
    observer.chore.start();
    return observer;
  }

  /** Returns the latest result, in sentences. */
  public List<String> report() {
    return report;
  }

  private Duration compare() throws KubeException {
    Optional<List<BoundPod>> known = pods.pods();
    if (known.isEmpty()) {
      return Duration.ofMillis(200);
    }
    StoredConfigMap stored = StoredConfigMap.read(client, settings.nodeName());
    JsonObject object = client.get(KubeClient.path("api", "v1", "nodes", settings.nodeName()));
    separations.read(stored);
    if (stored.object().isEmpty()) {
      show(
          false,
          List.of(
              "There is no ConfigMap %s to compare with. The vendor's v3.0 writes one only in Volcano mode."
                  .formatted(DeviceInfoConfigMap.name(settings.nodeName()))));
      return settings.pollPeriod();
    }
    try {
      judge(
          new Comparison(node.snapshot(), type, known.get())
              .against(stored, KubeJson.texts(object, "metadata", "annotations")));
    } catch (FormatException e) {
      show(false, List.of("Cannot compare with the running plugin. " + e.getMessage()));
    }
    return settings.pollPeriod();
  }

  private void judge(List<String> differences) {
    rounds.addLast(differences);
    if (rounds.size() > ROUNDS_TO_COUNT) {
      rounds.removeFirst();
    }
    List<String> lasting = new ArrayList<>(differences);
    rounds.forEach(lasting::retainAll);
    if (differences.isEmpty()) {
      show(
          true,
          List.of(
              "We agree with the running plugin on the chips, their health and the free list."));
    } else if (rounds.size() == ROUNDS_TO_COUNT && !lasting.isEmpty()) {
      show(false, lasting.stream().map(text -> "We would differ: " + text + ".").toList());
    }
  }

  private void show(boolean agreed, List<String> lines) {
    for (String line : lines) {
      if (!report.contains(line)) {
        LOG.atLevel(agreed ? Level.INFO : Level.WARN).log("{}", line);
      }
    }
    report = lines;
  }

  @Override
  public void close() {
    chore.close();
    pods.close();
    policy.close();
  }
}
