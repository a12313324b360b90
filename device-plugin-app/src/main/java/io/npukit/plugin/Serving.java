package io.npukit.plugin;

import io.npukit.bridge.kubelet.KubeletBridge;
import io.npukit.bridge.volcano.NodePublisher;
import io.npukit.bridge.volcano.VolcanoArbiter;
import io.npukit.command.http.ProbeAnswer;
import io.npukit.command.logging.Logging;
import io.npukit.node.LiveNode;
import io.npukit.node.LocalArbiter;
import io.npukit.node.NodeSnapshot;
import io.npukit.plugin.flags.Settings;
import io.npukit.volcano.NameCustomization;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Serves the chips to the kubelet, and publishes the node if there are credentials. */
record Serving(KubeletBridge bridge, DraRemains remains, boolean needsPods) implements Mode {
  static Serving standalone(
      Settings settings, NameCustomization names, LiveNode node, Optional<ApiAccess> api) {
    DraRemains remains = DraRemains.follow(settings, node);
    KubeletBridge bridge =
        KubeletBridge.start(
            node,
            new LocalArbiter(node, Wiring.placer(settings)),
            Wiring.bridge(settings, names),
            Serving::giveUp);
    api.ifPresent(
        it ->
            it.start(
                HeadStart.ample(() -> bridge.problem().isEmpty()),
                (client, publishing) -> {
                  remains.connect(client, publishing);
                  return NodePublisher.start(
                      node, client, Wiring.named(publishing, settings, names));
                }));
    return new Serving(bridge, remains, false);
  }

  static Serving withVolcano(
      Settings settings, NameCustomization names, LiveNode node, ApiAccess api) {
    DraRemains remains = DraRemains.follow(settings, node);
    VolcanoArbiter arbiter = new VolcanoArbiter(node, Wiring.placer(settings));
    KubeletBridge bridge =
        KubeletBridge.start(node, arbiter, Wiring.bridge(settings, names), Serving::giveUp);
    // Where only the pods can tell who holds what, the first list may be waiting for them.
    api.start(
        HeadStart.brief(
            () -> bridge.problem().isEmpty() || node.snapshot().occupancy().unexplained()),
        (client, publishing) -> {
          remains.connect(client, publishing);
          NodePublisher publisher =
              NodePublisher.start(node, client, Wiring.named(publishing, settings, names));
          arbiter.connect(publisher);
          return publisher;
        });
    return new Serving(bridge, remains, true);
  }

  /** No chip has been offered yet, so there is nothing to withdraw. */
  static void giveUp(String reason) {
    Logging.critical(LoggerFactory.getLogger(Serving.class), "Cannot start. " + reason);
    System.exit(1);
  }

  @Override
  public ProbeAnswer readiness(NodeSnapshot node, boolean awaitingCards) {
    Optional<String> noPods =
        needsPods && node.occupancy().pods().isEmpty()
            ? Optional.of("The API server has not shown this node's pods yet; the log says why.")
            : Optional.empty();
    return Readiness.of(node, bridge.problem().or(() -> noPods), awaitingCards);
  }

  @Override
  public void registerAgain() {
    LoggerFactory.getLogger(Serving.class).info("Registering again on SIGHUP.");
    bridge.registerAgain();
    remains.registerAgain();
  }

  @Override
  public void close() {
    bridge.close();
    remains.close();
  }
}
