package io.npukit.benchmarks.volcano;

import io.npukit.benchmarks.support.Outcome;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code volcano} subcommand. The table goes to stdout and the progress to stderr. */
@Command(
    name = "volcano",
    sortOptions = false,
    description = {
      "Measures the plugin in Volcano mode, between a simulated libdcmi.so (910-8), a stand-in"
          + " kubelet and a real API server with an audit log. Needs what"
          + " scripts/install-test-tools installs. A missed target does not change the exit status."
    })
public final class VolcanoCommand implements Callable<Integer> {
  @Option(
      names = "--role",
      paramLabel = "RELEASE",
      description = "The vendor's role that the plugin gets: v3.0 or v7.3 (${DEFAULT-VALUE}).")
  String role = "v7.3";

  @Option(
      names = "--pods",
      paramLabel = "N",
      description = "Pods without chips that stay on the node (${DEFAULT-VALUE}).")
  int pods = 250;

  @Option(
      names = "--samples",
      paramLabel = "N",
      description = "Faults to time, and admissions of each kind (${DEFAULT-VALUE}).")
  int samples = 30;

  @Option(
      names = "--idle-seconds",
      paramLabel = "N",
      description = "How long to count the idle node's requests (${DEFAULT-VALUE}).")
  int idleSeconds = 600;

  @Option(
      names = "--timeout-seconds",
      paramLabel = "N",
      description = "The longest wait for any one answer (${DEFAULT-VALUE}).")
  int timeoutSeconds = 120;

  VolcanoCommand() {}

  @Override
  public Integer call() throws InterruptedException {
    Plan plan = new Plan(role, pods, samples, idleSeconds, timeoutSeconds);
    List<String> problems = plan.problems();
    if (!problems.isEmpty()) {
      problems.forEach(System.err::println);
      return 2;
    }
    return Outcome.of(cleanup -> Report.render(plan, Measurement.run(plan, cleanup, System.err)));
  }
}
