package io.npukit.plugin;

import io.npukit.bridge.kubelet.KubeletObserver;
import io.npukit.bridge.volcano.NodeObserver;
import io.npukit.command.http.ProbeAnswer;
import io.npukit.node.DriverStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import io.npukit.plugin.flags.Settings;
import io.npukit.volcano.NameCustomization;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches beside another plugin, and changes nothing. */
final class Observing implements Mode {
  private static final Logger LOG = LoggerFactory.getLogger(Observing.class);

  private final KubeletObserver kubelet;
  private volatile Optional<NodeObserver> observer = Optional.empty();

  private Observing(KubeletObserver kubelet) {
    this.kubelet = kubelet;
  }

  static Observing start(Settings settings, NameCustomization names, LiveNode node, ApiAccess api) {
    LOG.info("Observing only: nothing is registered, published or stored.");
    Observing mode = new Observing(KubeletObserver.start(node, Wiring.bridge(settings, names)));
    api.start(
        HeadStart.NONE,
        (client, publishing) -> {
          NodeObserver started =
              NodeObserver.start(node, client, Wiring.named(publishing, settings, names));
          mode.observer = Optional.of(started);
          return started;
        });
    return mode;
  }

  /** A difference is the result of the trial, and no failure. */
  @Override
  public ProbeAnswer readiness(NodeSnapshot node, boolean awaitingCards) {
    return observer
        .filter(it -> node.driver().condition() == DriverStatus.Condition.WORKING)
        .map(it -> ProbeAnswer.passed("Observing only.\n" + String.join("\n", it.report())))
        .orElseGet(() -> Readiness.of(node, Optional.of("Not observing yet."), awaitingCards));
  }

  @Override
  public void registerAgain() {
    LOG.info("Ignoring SIGHUP: an observer does not register.");
  }

  @Override
  public void close() {
    kubelet.close();
  }
}
