package io.npukit.benchmarks;

import io.npukit.benchmarks.allocator.AllocatorCommand;
import io.npukit.benchmarks.extender.ExtenderCommand;
import io.npukit.benchmarks.metrics.MetricsCommand;
import io.npukit.benchmarks.operator.OperatorCommand;
import io.npukit.benchmarks.plugin.PluginCommand;
import io.npukit.benchmarks.scale.ScaleCommand;
import io.npukit.benchmarks.simulation.SimulateCommand;
import io.npukit.benchmarks.soak.SoakCommand;
import io.npukit.benchmarks.volcano.VolcanoCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Runs one benchmark. Exits with 1 if it could not measure, and 2 for bad arguments. */
@Command(
    name = "benchmarks",
    description = "Measures npukit.",
    subcommands = {
      PluginCommand.class,
      VolcanoCommand.class,
      SoakCommand.class,
      MetricsCommand.class,
      ScaleCommand.class,
      OperatorCommand.class,
      ExtenderCommand.class,
      AllocatorCommand.class,
      SimulateCommand.class
    })
public final class Benchmarks {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print this help.")
  boolean help;

  private Benchmarks() {}

  public static void main(String[] args) {
    // An argument that starts with @ belongs to the measured command, and stays as it is.
    System.exit(new CommandLine(new Benchmarks()).setExpandAtFiles(false).execute(args));
  }
}
