package io.npukit.plugin;

import io.npukit.command.flags.Version;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.plugin.flags.CommandLine;
import io.npukit.plugin.flags.Outcome;
import io.npukit.plugin.process.Runner;
import java.util.List;

/** The {@code device-plugin} command. */
public final class Main {
  private static final String PROGRAM = "device-plugin";

  private Main() {}

  /** Runs until SIGTERM, SIGINT, or an order that takes a new process. */
  public static void main(String[] args) throws InterruptedException {
    Outcome outcome = CommandLine.parse(List.of(args), SimulatedDriver.machines());
    if (outcome instanceof Outcome.Run run) {
      new Runner(restart -> new Daemon(run.settings(), System.getenv(), restart))
          .run(PROGRAM, run.settings().log(), run.notes());
    } else if (outcome instanceof Outcome.Invalid invalid) {
      Runner.refuse(PROGRAM, invalid.problems());
    } else if (outcome instanceof Outcome.Help help) {
      System.out.print(help.text());
    } else {
      System.out.println(PROGRAM + " version: " + Version.text());
    }
  }
}
