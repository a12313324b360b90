package io.npukit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.npukit.cli.doctor.DoctorCommand;
import io.npukit.cli.node.PauseCommand;
import io.npukit.cli.node.ReleaseCommand;
import io.npukit.cli.node.ResumeCommand;
import io.npukit.cli.node.SeparateCommand;
import io.npukit.cli.node.StatusCommand;
import io.npukit.cli.place.PlaceCommand;
import io.npukit.cli.plan.PlanCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code npukit} command. */
@Command(
    name = "npukit",
    description = "Tools for Huawei Ascend NPUs on Kubernetes.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Npukit.Version.class)
public final class Npukit {
  private Npukit() {}

  /** Exits with the subcommand's status. */
  public static void main(String[] args) {
    // System.out would hide a closed pipe, and go on answering nobody.
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    boolean unicode = "UTF-8".equals(System.getProperty("native.encoding"));
    CommandLine command = commandLine(System.in, out, unicode, args.length == 0 ? "" : args[0]);
    // The libraries log to System.out, but standard output is for answers and help alone.
    command.setOut(new PrintWriter(new OutputStreamWriter(out, UTF_8), true));
    System.setOut(System.err);
    System.exit(command.execute(args));
  }

  /** Returns the command with all its subcommands, on the given standard input and output. */
  public static CommandLine commandLine(InputStream in, OutputStream out, boolean unicode) {
    return commandLine(in, out, unicode, "");
  }

  /** Reading a subcommand's annotations takes time, and scripts call {@code place} in loops. */
  private static CommandLine commandLine(
      InputStream in, OutputStream out, boolean unicode, String wanted) {
    CommandLine command = new CommandLine(new Npukit());
    if (!wanted.equals("place")) {
      command
          .addSubcommand(new StatusCommand(out, unicode))
          .addSubcommand(new DoctorCommand(out))
          .addSubcommand(new SeparateCommand(out))
          .addSubcommand(new ReleaseCommand(out))
          .addSubcommand(new PauseCommand(out))
          .addSubcommand(new ResumeCommand(out))
          .addSubcommand(new PlanCommand(in, out));
    }
    return command
        .addSubcommand(new PlaceCommand(in, out, unicode))
        .setExpandAtFiles(false)
        // Otherwise a mistyped -hostroot reads as -h, which prints the help and exits with 0.
        .setPosixClusteredShortOptionsAllowed(false)
        .setParameterExceptionHandler((problem, args) -> BadUsage.report(problem));
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Npukit.class.getPackage().getImplementationVersion();
      return new String[] {"npukit " + requireNonNullElse(version, "unpackaged")};
    }
  }
}
