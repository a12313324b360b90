package io.npukit.bridge.dra;

import io.npukit.dcmi.SimulatedDriver;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import java.time.Duration;

/** Starts nodes for tests. */
final class DraNode {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private DraNode() {}

  static LiveNode surveyed(SimulatedDriver driver) throws InterruptedException {
    LiveNode node =
        LiveNode.start(
            NodeSettings.defaults()
                .with(NodeSettings.Option.SIMULATED, true)
                .with(NodeSettings.Option.DRA, true),
            () -> driver);
    node.awaitSurvey();
    return node;
  }
}
