package io.npukit.e2e.operator;

import io.npukit.e2e.Checkout;
import io.npukit.testkit.plugin.PluginProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** One of the packaged programs, with the output of all its runs. */
class Program {
  static final Path BIN = Checkout.DISTRIBUTION.resolve("bin");

  private final List<PluginProcess> runs = new CopyOnWriteArrayList<>();

  final PluginProcess run(List<String> command, Map<String, String> environment) {
    PluginProcess process = Api.unchecked(() -> PluginProcess.start(command, environment));
    runs.add(process);
    return process;
  }

  /** Returns the latest run. */
  public final PluginProcess process() {
    return runs.get(runs.size() - 1);
  }

  public final boolean isRunning() {
    return runs.stream().anyMatch(PluginProcess::isAlive);
  }

  /** Sends SIGKILL, to the program alone, and waits for its end. */
  public final void kill() {
    runs.stream()
        .filter(PluginProcess::isAlive)
        .forEach(
            run -> {
              ProcessHandle.of(run.pid()).ifPresent(ProcessHandle::destroyForcibly);
              Api.unchecked(() -> run.awaitExit(OperatorRig.PATIENCE));
            });
  }

  /** Returns the output of all runs so far. */
  public final String log() {
    return runs.stream().map(PluginProcess::output).collect(Collectors.joining("\n"));
  }
}
