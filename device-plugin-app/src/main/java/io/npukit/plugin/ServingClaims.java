package io.npukit.plugin;

import io.npukit.bridge.dra.DraBridge;
import io.npukit.bridge.volcano.NodePublisher;
import io.npukit.command.http.ProbeAnswer;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import io.npukit.plugin.flags.Settings;
import io.npukit.volcano.NameCustomization;
import java.io.IOException;
import org.slf4j.LoggerFactory;

/** Serves the chips through Dynamic Resource Allocation, and publishes the node. */
record ServingClaims(DraBridge bridge) implements Mode {
  static Mode start(Settings settings, NameCustomization names, LiveNode node, ApiAccess api)
      throws IOException {
    DraRemains.leaveMark(settings);
    DraBridge bridge = DraBridge.start(node, Wiring.bridge(settings, names), Serving::giveUp);
    api.start(
        HeadStart.brief(bridge::isRegistered),
        (client, publishing) -> {
          bridge.connect(client, publishing.reporter().nodeName());
          return NodePublisher.start(node, client, Wiring.named(publishing, settings, names));
        });
    return new ServingClaims(bridge);
  }

  @Override
  public ProbeAnswer readiness(NodeSnapshot node, boolean awaitingCards) {
    return Readiness.of(node, bridge.problem(), awaitingCards);
  }

  @Override
  public void registerAgain() {
    LoggerFactory.getLogger(ServingClaims.class).info("Registering again on SIGHUP.");
    bridge.registerAgain();
  }

  @Override
  public void close() {
    bridge.close();
  }
}
