package io.npukit.cli.node;

import io.npukit.command.control.Connection;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * The processes of ours that may have the driver open.
 *
 * @param leader takes a pause and stores it: the plugin, or the exporter where that runs alone
 * @param name what the leader is called
 * @param follower an exporter beside the plugin, which follows what is stored
 */
record DriverHolders(PluginClient leader, String name, Optional<PluginClient> follower) {
  static DriverHolders beside(PluginClient plugin) {
    PluginClient exporter = new PluginClient(Connection.exportersFolder(plugin.stateDir()));
    if (!listens(exporter)) {
      return new DriverHolders(plugin, "plugin", Optional.empty());
    }
    return listens(plugin)
        ? new DriverHolders(plugin, "plugin", Optional.of(exporter))
        : new DriverHolders(exporter, "exporter", Optional.empty());
  }

  private static boolean listens(PluginClient client) {
    try {
      Connection.to(Connection.socketIn(client.stateDir()), Duration.ZERO).close();
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
