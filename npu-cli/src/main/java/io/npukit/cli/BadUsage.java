package io.npukit.cli;

import io.npukit.cli.text.Redaction;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reports a wrong command line, without what may be a secret in it. */
final class BadUsage {
  private BadUsage() {}

  static int report(ParameterException problem) {
    CommandLine command = problem.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    PrintWriter err = command.getErr();
    err.println(name + ": " + Redaction.apply(message(problem)).replaceAll("\\p{Cc}", " "));
    UnmatchedArgumentException.printSuggestions(problem, err);
    err.println("Run " + name + " --help for its usage.");
    return CommandLine.ExitCode.USAGE;
  }

  /** Users of kubectl try its {@code --token}, so an unknown option is named without its value. */
  private static String message(ParameterException problem) {
    if (problem instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()) {
      return "Unknown option: '" + unmatched.getUnmatched().get(0).split("=", 2)[0] + "'";
    }
    return String.valueOf(problem.getMessage());
  }
}
