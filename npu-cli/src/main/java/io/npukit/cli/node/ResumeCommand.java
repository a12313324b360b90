package io.npukit.cli.node;

import io.npukit.command.control.Order;
import io.npukit.command.control.Status;
import io.npukit.command.control.Status.Phase;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code npukit resume}. */
@Command(name = "resume", description = "Ends a pause, and loads the driver in a fresh process.")
public final class ResumeCommand extends NodeCommand {
  /** Creates the command. */
  public ResumeCommand(OutputStream out) {
    super(out);
  }

  @Override
  List<String> run(PluginClient plugin) throws IOException, InterruptedException {
    DriverHolders holders = DriverHolders.beside(plugin);
    String name = holders.name();
    Status status = holders.leader().ask(Order.of(Order.Verb.RESUME)).status();
    if (status.plugin().phase() == Phase.RUNNING) {
      return List.of("The " + name + " is not paused.");
    }
    if (status.plugin().phase() == Phase.RESUMING && status.plugin().inPod()) {
      // This command may run in that container, and would end with it.
      return List.of(
          "Resumed. The " + name + "'s container exits, and the next one loads the driver.");
    }
    if (holders.leader().awaitEndOf(Phase.RESUMING).plugin().phase() != Phase.RUNNING) {
      throw new IOException("Someone has paused the node again meanwhile.");
    }
    return List.of(
        "Resumed. The "
            + name
            + " is loading the driver"
            + (holders.leader().equals(plugin) ? "; `npukit status` shows the chips." : "."));
  }
}
