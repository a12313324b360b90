package io.npukit.bridge.volcano;

import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.internal.Chore;
import io.npukit.node.LiveNode;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.RecoverLabels;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps our labels and annotations on the Node, and reads the admin's releases from it. */
final class NodeKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeKeeper.class);

  /** A Node that is deleted and registered again has lost what we wrote. */
  private static final Duration RECHECK = Duration.ofMinutes(10);

  /** The chips report their sizes and addresses one by one; this makes one write of them. */
  private static final Duration SETTLING = Duration.ofMillis(100);

  /**
   * What others need to know of the Node.
   *
   * @param inference whether the admin has labelled it as a server whose chips need no addresses
   */
  record Facts(Optional<String> ip, boolean inference) {}

  private final LiveNode node;
  private final KubeClient client;
  private final DeviceType type;
  private final PublishSettings settings;
  private final Chore chore;
  private final Runnable onNewFacts;
  private volatile Optional<Facts> facts = Optional.empty();
  private Optional<NodeChanges> wanted = Optional.empty();
  private String complaint = "";

  NodeKeeper(
      LiveNode node,
      KubeClient client,
      DeviceType type,
      PublishSettings settings,
      Runnable onNewFacts) {
    this.node = node;
    this.client = client;
    this.type = type;
    this.settings = settings;
    this.onNewFacts = onNewFacts;
    this.chore =
        new Chore(
            "node",
            "label the Node " + settings.nodeName(),
            "get nodes and to patch nodes/status",
            this::keep);
  }

  void start() {
    chore.start();
  }

  /** Returns empty until the Node, and with it the recover labels, have been read. */
  Optional<Facts> facts() {
    return facts;
  }

  /** Writes to the Node if the change concerns it. Never blocks. */
  synchronized void nodeChanged() {
    Optional<NodeChanges> now = Optional.of(NodeChanges.of(node.snapshot(), type));
    if (!now.equals(wanted)) {
      wanted = now;
      chore.wake();
    }
  }

  void readAgain() {
    chore.wake();
  }

  private Duration keep() throws KubeException, InterruptedException {
    if (facts.isPresent()) {
      Thread.sleep(SETTLING.toMillis());
    }
    String name = settings.nodeName();
    JsonObject present = client.get(KubeClient.path("api", "v1", "nodes", name));
    if (!isBlank(present)) {
      readRecoveries(present);
    }
    note(present);
    Optional<JsonObject> patch =
        NodeChanges.of(node.snapshot(), type).patch(present, settings.holdsRecovered());
    if (patch.isPresent()) {
      // Both the vendor's roles allow this subresource, and it takes metadata.
      present =
          client.mergePatch(KubeClient.path("api", "v1", "nodes", name, "status"), patch.get());
      LOG.info(
          "Labelled the Node {} with {}.", name, KubeJson.child(patch.get(), "metadata", "labels"));
    }
    // No role of the vendor's can watch Nodes, so a release is polled for while there can be one.
    return readRecoveries(present) ? settings.pollPeriod() : RECHECK;
  }

  /** A Node that has registered anew lacks all our labels, though nobody has released anything. */
  private boolean isBlank(JsonObject present) {
    return Collections.disjoint(
        KubeJson.child(present, "metadata", "labels").keySet(),
        List.of(NodeLabels.CHIP_NAME, RecoverLabels.chips(type), RecoverLabels.network(type)));
  }

  /** Returns whether a recover label names anything. */
  private boolean readRecoveries(JsonObject present) {
    if (!settings.holdsRecovered()) {
      return false;
    }
    Map<String, String> labels = KubeJson.texts(present, "metadata", "labels");
    try {
      ChipSet chips = RecoverLabels.parse(labels.getOrDefault(RecoverLabels.chips(type), ""));
      ChipSet links = RecoverLabels.parse(labels.getOrDefault(RecoverLabels.network(type), ""));
      node.admin().recordRecoveries(ChipSets.ids(chips), ChipSets.ids(links));
      complaint = "";
      return !chips.union(links).isEmpty();
    } catch (FormatException e) {
      if (!complaint.equals(e.getMessage())) {
        complaint = String.valueOf(e.getMessage());
        LOG.warn("{} Until then no chip is released.", complaint);
      }
      return true;
    }
  }

  private void note(JsonObject present) {
    Optional<String> ip =
        KubeJson.children(KubeJson.child(present, "status"), "addresses").stream()
            .filter(address -> KubeJson.text(address, "type").equals("InternalIP"))
            .map(address -> KubeJson.text(address, "address"))
            .findFirst();
    boolean inference =
        KubeJson.text(KubeJson.child(present, "metadata", "labels"), "server-usage")
            .equals("infer");
    Optional<Facts> next = Optional.of(new Facts(ip, inference));
    if (!next.equals(facts)) {
      facts = next;
      onNewFacts.run();
    }
  }

  @Override
  public void close() {
    chore.close();
  }
}
