package io.npukit.cli.doctor;

import io.npukit.cli.node.PluginClient;
import io.npukit.command.control.Connection;
import io.npukit.command.control.Order;
import io.npukit.command.control.Status;
import io.npukit.kubelet.SocketProbe;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What our own plugin says of itself.
 *
 * @param trouble why it gave no status, if something listens on its socket or may do so
 */
record PluginFacts(Optional<Status> status, Optional<String> trouble) {
  private static final int SHARE_OF_TIMEOUT = 3;

  static PluginFacts ask(Patient patient) {
    Path stateDir = patient.settings().stateDir();
    try {
      if (Stat.of(stateDir).isEmpty() || !SocketProbe.hasListener(Connection.socketIn(stateDir))) {
        return new PluginFacts(Optional.empty(), Optional.empty());
      }
      PluginClient client =
          new PluginClient(stateDir, patient.timeout().dividedBy(SHARE_OF_TIMEOUT));
      return new PluginFacts(
          Optional.of(client.ask(Order.of(Order.Verb.STATUS)).status()), Optional.empty());
    } catch (IOException e) {
      return new PluginFacts(
          Optional.empty(),
          Optional.of(
              e instanceof AccessDeniedException
                  ? HostFiles.explain(e)
                  : String.valueOf(e.getMessage())));
    }
  }

  boolean isPaused() {
    return status.filter(known -> known.plugin().phase() != Status.Phase.RUNNING).isPresent();
  }

  /** Returns whether it has chips to offer, and so may have sockets of its own. */
  boolean serves() {
    return !isPaused() && status.filter(known -> !known.chips().isEmpty()).isPresent();
  }
}
