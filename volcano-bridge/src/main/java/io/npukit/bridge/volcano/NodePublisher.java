package io.npukit.bridge.volcano;

import io.npukit.kube.EventRecorder;
import io.npukit.kube.KubeClient;
import io.npukit.node.ChipStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * Labels the Node and records fault Events, on threads of its own. Whatever the API server does,
 * the node's other views never wait for it.
 */
public final class NodePublisher implements AutoCloseable {
  private final LiveNode node;
  private final FaultEvents faultEvents;
  private final EventRecorder recorder;
  private final LabelKeeper labels;
  private final Thread labelling;
  private List<ChipStatus> reported = List.of();

  private NodePublisher(LiveNode node, KubeClient client, Reporter reporter) {
    this.node = node;
    this.faultEvents = new FaultEvents(reporter, ZoneId.systemDefault());
    this.recorder = new EventRecorder(client, "device-plugin", reporter.nodeName());
    this.labels = new LabelKeeper(client, reporter.nodeName());
    this.labelling = new Thread(labels, "npukit-node-labels");
  }

  /** Starts publishing and returns at once. Faults that are already active get their Events too. */
  public static NodePublisher start(LiveNode node, KubeClient client, Reporter reporter) {
    NodePublisher publisher = new NodePublisher(node, client, reporter);
    publisher.labelling.setDaemon(true);
    publisher.labelling.start();
    node.watch("api-publisher", publisher::publish);
    return publisher;
  }

  private void publish() {
    NodeSnapshot now = node.snapshot();
    labels.want(NodeLabels.of(now));
    faultEvents.between(reported, now.chips(), Instant.now()).forEach(recorder::record);
    reported = now.chips();
  }

  /** Stops publishing. The labels stay, and the client stays open. */
  @Override
  public void close() {
    labelling.interrupt();
    recorder.close();
  }
}
