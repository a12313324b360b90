package io.npukit.cli.node;

import io.npukit.cli.cluster.ClusterReader;
import io.npukit.cli.cluster.ClusterStatus;
import io.npukit.cli.cluster.ClusterText;
import io.npukit.command.control.Answer;
import io.npukit.command.control.Messages;
import io.npukit.command.control.Order;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code npukit status}. */
@Command(
    name = "status",
    description = "Shows this node's chips: their health, who holds them, and what happens next.")
public final class StatusCommand extends NodeCommand {
  private final boolean unicode;

  @Option(names = "--json", description = "Print one line of JSON, for scripts.")
  private boolean json;

  @Option(
      names = "--cluster",
      description = "List the whole cluster's faulty chips, and the pods on them.")
  private boolean cluster;

  @Option(
      names = {"--kubeConfig", "-kubeConfig", "--kubeconfig"},
      paramLabel = "FILE",
      description = "For --cluster. By default KUBECONFIG, or else ~/.kube/config.")
  private @Nullable String kubeConfig;

  /** Creates the command. The drawing uses box characters if {@code unicode} is set. */
  public StatusCommand(OutputStream out, boolean unicode) {
    super(out);
    this.unicode = unicode;
  }

  @Override
  int perform(PluginClient plugin) throws IOException, InterruptedException {
    if (!cluster) {
      if (kubeConfig != null) {
        throw new ParameterException(
            spec().commandLine(), "-kubeConfig applies only with --cluster.");
      }
      return super.perform(plugin);
    }
    ClusterStatus status = ClusterReader.read(Optional.ofNullable(kubeConfig), System.getenv());
    print(json ? List.of(Messages.write(status)) : ClusterText.of(status));
    return status.problems().isEmpty() ? ExitCode.OK : FAILED;
  }

  @Override
  List<String> run(PluginClient plugin) throws IOException {
    Answer answer = plugin.ask(new Order(Order.Verb.STATUS, List.of(), unicode));
    return json ? List.of(Messages.write(answer.status())) : StatusText.of(answer);
  }
}
