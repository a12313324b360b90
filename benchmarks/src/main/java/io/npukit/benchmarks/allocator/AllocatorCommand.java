package io.npukit.benchmarks.allocator;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code allocator} subcommand. The table goes to stdout and JMH's log to stderr. */
@Command(
    name = "allocator",
    description =
        "Times placing, ranking and gangs with JMH, in about 3 minutes. A missed target does not"
            + " change the exit status.")
public final class AllocatorCommand implements Callable<Integer> {
  private static final List<String> OPERATIONS = List.of("place", "rank", "gang");
  private static final int WARM_UPS = 4;
  private static final int ITERATIONS = 6;

  @Option(
      names = "--iteration-millis",
      paramLabel = "N",
      description = "The length of each of a case's 10 iterations (${DEFAULT-VALUE}).")
  int iterationMillis = 550;

  @Parameters(paramLabel = "OPERATION", description = "place, rank or gang; by default all.")
  List<String> operations = new ArrayList<>();

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  CommandSpec spec;

  @Override
  public Integer call() {
    List<String> chosen = operations.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    if (!OPERATIONS.containsAll(chosen)) {
      throw new ParameterException(
          spec.commandLine(), "The operations are " + OPERATIONS + ", got " + operations);
    }
    if (iterationMillis < 1) {
      throw new ParameterException(
          spec.commandLine(), "--iteration-millis must be 1 or more, got " + iterationMillis);
    }
    List<Timing> timings = new ArrayList<>();
    try {
      for (String operation : chosen.isEmpty() ? OPERATIONS : chosen) {
        new Runner(
                options(operation).build(),
                OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL))
            .run()
            .forEach(result -> timings.add(timing(operation, result)));
      }
    } catch (RunnerException e) {
      spec.commandLine().getErr().println("JMH could not measure: " + e.getMessage());
      return 1;
    }
    spec.commandLine().getOut().print(Timing.table(timings));
    spec.commandLine().getOut().flush();
    return 0;
  }

  private ChainedOptionsBuilder options(String operation) {
    return new OptionsBuilder()
        .include("Benchmark\\." + operation + "$")
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS)
        .forks(1)
        .jvmArgs("-Xms512m", "-Xmx512m")
        .warmupIterations(WARM_UPS)
        .warmupTime(TimeValue.milliseconds(iterationMillis))
        .measurementIterations(ITERATIONS)
        .measurementTime(TimeValue.milliseconds(iterationMillis))
        .shouldFailOnError(true);
  }

  private static Timing timing(String operation, RunResult result) {
    BenchmarkParams params = result.getParams();
    return new Timing(
        operation,
        params.getParam("policy"),
        Objects.requireNonNullElse(params.getParam("machine"), "mixed"),
        Integer.parseInt(Objects.requireNonNullElse(params.getParam("nodes"), "1")),
        result.getPrimaryResult().getScore(),
        result.getPrimaryResult().getScoreError());
  }
}
