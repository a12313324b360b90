package io.npukit.cli.node;

import io.npukit.command.control.Order;
import io.npukit.command.control.Status;
import io.npukit.command.control.Status.Phase;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code npukit pause}. */
@Command(
    name = "pause",
    description = "Withdraws the chips and lets go of the driver, so that it can be upgraded.")
public final class PauseCommand extends NodeCommand {
  /** Creates the command. */
  public PauseCommand(OutputStream out) {
    super(out);
  }

  @Override
  List<String> run(PluginClient plugin) throws IOException, InterruptedException {
    DriverHolders holders = DriverHolders.beside(plugin);
    Status status = holders.leader().ask(Order.of(Order.Verb.PAUSE)).status();
    if (status.plugin().phase() == Phase.PAUSING) {
      status = holders.leader().awaitEndOf(Phase.PAUSING);
    }
    requirePaused(status);
    List<String> lines = new ArrayList<>();
    lines.add("Paused until `npukit resume`. The " + holders.name() + " has let go of the driver.");
    // An exporter may have started, and loaded the driver, before the pause was stored.
    Optional<PluginClient> follower =
        holders.follower().or(() -> DriverHolders.beside(plugin).follower());
    if (follower.isPresent()) {
      // It reads the stored pause before it answers, so it is no longer running.
      requirePaused(follower.get().awaitEndOf(Phase.PAUSING));
      lines.add("So has the exporter.");
    }
    lines.addAll(StatusText.pods(status));
    return lines;
  }

  private static void requirePaused(Status status) throws IOException {
    if (status.plugin().phase() != Phase.PAUSED) {
      throw new IOException("Someone has resumed the node meanwhile.");
    }
  }
}
