package io.npukit.cli.node;

import static java.util.Objects.requireNonNull;

import io.npukit.cli.text.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Finds the plugin, and prints a command's lines or its failure. */
abstract class NodeCommand implements Callable<Integer> {
  private static final String STATE_DIR = "var/lib/kubelet/device-plugins/npukit";
  static final int FAILED = 1;

  private final OutputStream out;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = {"--hostRoot", "-hostRoot"},
      paramLabel = "DIR",
      description = "Where the host's / is, as the plugin was told.")
  private Path hostRoot = Path.of("/");

  @Option(
      names = {"--stateDir", "-stateDir"},
      paramLabel = "DIR",
      description = "The plugin's state folder. By default /" + STATE_DIR + " of the host.")
  private @Nullable Path stateDir;

  NodeCommand(OutputStream out) {
    this.out = out;
  }

  abstract List<String> run(PluginClient plugin) throws IOException, InterruptedException;

  @Override
  public Integer call() throws InterruptedException {
    Path folder = stateDir != null ? stateDir : hostRoot.resolve(STATE_DIR);
    try {
      return perform(new PluginClient(folder));
    } catch (IOException e) {
      Terminal.complain(spec(), String.valueOf(e.getMessage()));
      return FAILED;
    }
  }

  /** Returns the exit status. */
  int perform(PluginClient plugin) throws IOException, InterruptedException {
    print(run(plugin));
    return ExitCode.OK;
  }

  void print(List<String> lines) throws IOException {
    Terminal.print(out, lines);
  }

  CommandSpec spec() {
    return requireNonNull(spec);
  }
}
