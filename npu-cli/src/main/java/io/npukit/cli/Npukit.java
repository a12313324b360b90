package io.npukit.cli;

import static java.util.Objects.requireNonNullElse;

import io.npukit.cli.node.PauseCommand;
import io.npukit.cli.node.ReleaseCommand;
import io.npukit.cli.node.ResumeCommand;
import io.npukit.cli.node.SeparateCommand;
import io.npukit.cli.node.StatusCommand;
import io.npukit.cli.place.PlaceCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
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
    System.exit(commandLine(System.in, out, unicode).execute(args));
  }

  /** Returns the command with all its subcommands, on the given standard input and output. */
  public static CommandLine commandLine(InputStream in, OutputStream out, boolean unicode) {
    return new CommandLine(new Npukit())
        .addSubcommand(new StatusCommand(out, unicode))
        .addSubcommand(new SeparateCommand(out))
        .addSubcommand(new ReleaseCommand(out))
        .addSubcommand(new PauseCommand(out))
        .addSubcommand(new ResumeCommand(out))
        .addSubcommand(new PlaceCommand(in, out, unicode))
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(Npukit::badUsage);
  }

  private static int badUsage(CommandLine.ParameterException problem, String[] args) {
    CommandLine command = problem.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    PrintWriter err = command.getErr();
    err.println(name + ": " + String.valueOf(problem.getMessage()).replaceAll("\\p{Cc}", " "));
    CommandLine.UnmatchedArgumentException.printSuggestions(problem, err);
    err.println("Run " + name + " --help for its usage.");
    return CommandLine.ExitCode.USAGE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Npukit.class.getPackage().getImplementationVersion();
      return new String[] {"npukit " + requireNonNullElse(version, "unpackaged")};
    }
  }
}
