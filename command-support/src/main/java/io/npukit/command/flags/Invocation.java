package io.npukit.command.flags;

import java.nio.file.FileSystemException;
import java.util.List;
import java.util.stream.Stream;

/** One run of a program that has a plain table of flags, and the ways in which it ends early. */
public record Invocation(String program, FlagValues values) {
  private static final Flag VERSION = Flag.bool("version", false, "Print the version, and exit");

  /**
   * Parses the arguments. For {@code -h} and {@code -version}, it answers and exits.
   *
   * @param program as a user types it, with its subcommand
   */
  public static Invocation parse(String program, String purpose, List<Flag> own, String[] args) {
    List<Flag> flags = Stream.concat(own.stream(), Stream.of(VERSION)).toList();
    GoFlagParser.Parsed parsed = GoFlagParser.parse(flags, List.of(args));
    FlagValues values = new FlagValues(parsed);
    if (parsed.help()) {
      StringBuilder help =
          new StringBuilder("Usage: %s [flags]\n%s\n\n".formatted(program, purpose));
      FlagHelp.describe(help, flags);
      System.out.print(help);
      System.exit(0);
    } else if (parsed.problems().isEmpty() && values.bool(VERSION)) {
      System.out.println(program.replaceFirst(" .*", "") + " version: " + Version.text());
      System.exit(0);
    }
    return new Invocation(program, values);
  }

  /** Exits with status 2 if any flag that was read is bad. */
  public void refuseProblems() {
    if (!values.problems().isEmpty()) {
      values.problems().forEach(problem -> System.err.println(program + ": " + problem));
      System.err.println("Run " + program + " -h for the list of flags.");
      System.exit(2);
    }
  }

  /** Exits with status 1 at once, and runs no shutdown hook. */
  public void fail(Exception cause) {
    System.err.println(
        program + ": " + (cause instanceof FileSystemException ? cause : cause.getMessage()));
    Runtime.getRuntime().halt(1);
  }
}
