package io.npukit.cli.node;

import io.npukit.command.control.Order;
import io.npukit.command.control.Status;
import io.npukit.command.control.Status.Phase;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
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
    Status status = plugin.ask(Order.of(Order.Verb.PAUSE)).status();
    if (status.plugin().phase() == Phase.PAUSING) {
      status = plugin.awaitEndOf(Phase.PAUSING);
    }
    if (status.plugin().phase() != Phase.PAUSED) {
      throw new IOException("Someone has resumed the plugin meanwhile.");
    }
    List<String> lines = new ArrayList<>();
    lines.add("Paused until `npukit resume`. The plugin has let go of the driver.");
    lines.addAll(StatusText.pods(status));
    return lines;
  }
}
