package io.npukit.cli.node;

import io.npukit.command.control.Answer;
import io.npukit.command.control.Order;
import io.npukit.command.control.Status;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code npukit release}. */
@Command(
    name = "release",
    description = "Ends the separation of chips, and clears their counts of faults and resets.")
public final class ReleaseCommand extends NodeCommand {
  @Parameters(arity = "1..*", paramLabel = "CHIP", description = "3 or Ascend910-3, say.")
  private List<String> chips = new ArrayList<>();

  /** Creates the command. */
  public ReleaseCommand(OutputStream out) {
    super(out);
  }

  @Override
  List<String> run(PluginClient plugin) throws IOException {
    Answer answer = plugin.ask(new Order(Order.Verb.RELEASE, chips, false));
    return answer.chips().stream()
        .map(id -> "Chip " + id + " is released" + outcome(id, answer.status()))
        .toList();
  }

  private static String outcome(int id, Status status) {
    return status
        .chip(id)
        .map(it -> it.isAvailable() ? ", and healthy." : ", but stays out: " + it.reason() + ".")
        .orElse(", but the plugin does not see it now. " + status.driver().detail());
  }
}
