package io.npukit.plugin;

import io.npukit.command.http.ProbeAnswer;
import io.npukit.node.NodeSnapshot;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A process that started paused. It neither registers nor publishes, until it is replaced. */
final class Paused implements Mode {
  private static final Logger LOG = LoggerFactory.getLogger(Paused.class);
  private static final String TEXT =
      "Paused: the driver is not loaded, and no chips are offered. Run `npukit resume`.";

  private Paused() {}

  static Paused start() {
    LOG.warn(TEXT);
    return new Paused();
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
  public void close() {}
}
