package io.npukit.cli.node;

import io.npukit.command.control.Answer;
import io.npukit.command.control.Messages;
import io.npukit.command.control.Order;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code npukit status}. */
@Command(
    name = "status",
    description = "Shows this node's chips: their health, who holds them, and what happens next.")
public final class StatusCommand extends NodeCommand {
  private final boolean unicode;

  @Option(names = "--json", description = "Print one line of JSON, for scripts.")
  private boolean json;

  /** Creates the command. The drawing uses box characters if {@code unicode} is set. */
  public StatusCommand(OutputStream out, boolean unicode) {
    super(out);
    this.unicode = unicode;
  }

  @Override
  List<String> run(PluginClient plugin) throws IOException {
    Answer answer = plugin.ask(new Order(Order.Verb.STATUS, List.of(), unicode));
    return json ? List.of(Messages.write(answer.status())) : StatusText.of(answer);
  }
}
