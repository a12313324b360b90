package io.npukit.cli.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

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
  private static final int FAILED = 1;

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
      for (String line : run(new PluginClient(folder))) {
        out.write((plain(line) + "\n").getBytes(UTF_8));
      }
      out.flush();
      return ExitCode.OK;
    } catch (IOException e) {
      CommandSpec command = requireNonNull(spec);
      command
          .commandLine()
          .getErr()
          .println(plain(command.qualifiedName() + ": " + e.getMessage()));
      return FAILED;
    }
  }

  /** Text from pods, files and the driver can neither steer a terminal nor forge a line. */
  private static String plain(String line) {
    return line.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
  }
}
