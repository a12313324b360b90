package io.npukit.plugin;

import io.npukit.command.http.ProbeAnswer;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import io.npukit.plugin.flags.Settings;
import io.npukit.volcano.NameCustomization;
import java.io.IOException;
import java.util.Optional;

/** What the daemon does with the node. */
sealed interface Mode extends AutoCloseable permits Serving, ServingClaims, Observing, Paused {
  /** Starts the mode that the flags ask for. Only standalone mode can do without {@code api}. */
  static Mode start(Settings settings, LiveNode node, Optional<ApiAccess> api) throws IOException {
    NameCustomization names = NameFile.read(settings.hostRoot());
    if (settings.observeOnly()) {
      return Observing.start(settings, names, node, api.orElseThrow());
    }
    if (settings.dra()) {
      return ServingClaims.start(settings, names, node, api.orElseThrow());
    }
    return settings.volcano()
        ? Serving.withVolcano(settings, names, node, api.orElseThrow())
        : Serving.standalone(settings, names, node, api);
  }

  ProbeAnswer readiness(NodeSnapshot node, boolean awaitingCards);

  void registerAgain();

  @Override
  void close();
}
