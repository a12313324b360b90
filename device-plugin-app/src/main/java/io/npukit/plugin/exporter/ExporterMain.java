package io.npukit.plugin.exporter;

import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.GoFlagParser;
import io.npukit.command.flags.Version;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.plugin.process.Runner;
import java.util.List;

/** The {@code npu-exporter} command. */
public final class ExporterMain {
  private static final String PROGRAM = "npu-exporter";

  private ExporterMain() {}

  /** Runs until SIGTERM, SIGINT, or a pause or its end, which take a new process. */
  public static void main(String[] args) throws InterruptedException {
    GoFlagParser.Parsed parsed = GoFlagParser.parse(ExporterFlags.all(), List.of(args));
    FlagValues values = new FlagValues(parsed);
    if (parsed.help()) {
      System.out.print(ExporterFlags.help());
      return;
    }
    if (parsed.problems().isEmpty() && values.bool(ExporterFlags.VERSION)) {
      System.out.println(PROGRAM + " version: " + Version.text());
      return;
    }
    ExporterSettings settings = ExporterSettings.read(values, SimulatedDriver.machines());
    if (values.problems().isEmpty()) {
      new Runner(restart -> new Exporter(settings, System.getenv(), restart))
          .run(PROGRAM, settings.log(), values.notesOnIdle(ExporterFlags.WITHOUT_EFFECT));
    } else {
      Runner.refuse(PROGRAM, values.problems());
    }
  }
}
