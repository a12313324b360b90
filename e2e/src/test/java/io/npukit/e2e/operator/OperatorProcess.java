package io.npukit.e2e.operator;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The packaged operator, under the ServiceAccount and the rights that the chart gives it. */
public final class OperatorProcess extends Program {
  private final Path kubeconfig;

  OperatorProcess(Path kubeconfig) {
    this.kubeconfig = kubeconfig;
  }

  public Path kubeconfig() {
    return kubeconfig;
  }

  /** Kills it if it runs, and starts it. The flags come after the usual ones, and win. */
  public void start(String... flags) {
    kill();
    List<String> command =
        new ArrayList<>(
            List.of(
                BIN.resolve("npu-operator").toString(),
                "-kubeConfig=" + kubeconfig,
                "-namespace=" + OperatorRig.NAMESPACE,
                "-image=" + OperatorRig.IMAGE,
                "-leaderElect=false"));
    command.addAll(List.of(flags));
    run(command, Map.of());
  }

  /** Sends SIGTERM, and waits for its end. */
  public void stop() {
    process().close();
  }

  /** Returns another instance that has not started, which the caller must kill. */
  public OperatorProcess another() {
    return new OperatorProcess(kubeconfig);
  }
}
