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

/** {@code npukit separate}. */
@Command(
    name = "separate",
    description = "Takes chips out of use until they are released, also from under a job.")
public final class SeparateCommand extends NodeCommand {
  @Parameters(arity = "1..*", paramLabel = "CHIP", description = "3 or Ascend910-3, say.")
  private List<String> chips = new ArrayList<>();

  /** Creates the command. */
  public SeparateCommand(OutputStream out) {
    super(out);
  }

  @Override
  List<String> run(PluginClient plugin) throws IOException {
    Answer answer = plugin.ask(new Order(Order.Verb.SEPARATE, chips, false));
    return answer.chips().stream().map(id -> outcome(id, answer.status())).toList();
  }

  private static String outcome(int id, Status status) {
    return "Chip %d is separated until `npukit release %d`.".formatted(id, id)
        + status
            .chip(id)
            .filter(Status.Chip::inUse)
            .map(
                chip ->
                    " It is in use by "
                        + StatusText.holders(true, chip.pods())
                        + ", and Volcano may reschedule that job.")
            .orElse("");
  }
}
