package io.npukit.plugin;

import io.npukit.command.http.ProbeAnswer;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import io.npukit.plugin.flags.Settings;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A process that started paused. It offers nothing until it is replaced, but lets the pods of
 * claims end.
 */
final class Paused implements Mode {
  private static final Logger LOG = LoggerFactory.getLogger(Paused.class);
  private static final String TEXT =
      "Paused: the driver is not loaded, and no chips are offered. Run `npukit resume`.";

  private final DraRemains remains;

  private Paused(DraRemains remains) {
    this.remains = remains;
  }

  static Paused start(Settings settings, LiveNode node, Optional<ApiAccess> api) {
    LOG.warn(TEXT);
    DraRemains remains = DraRemains.follow(settings, node);
    api.ifPresent(remains::connect);
    return new Paused(remains);
  }

  /** Ready, so that a DaemonSet's roll-out passes over the node. */
  @Override
  public ProbeAnswer readiness(NodeSnapshot node, boolean awaitingCards) {
    return ProbeAnswer.passed(TEXT);
  }

  @Override
  public void registerAgain() {
    LOG.info("Ignoring SIGHUP: a paused plugin does not register.");
  }

  @Override
  public void close() {
    remains.close();
  }
}
