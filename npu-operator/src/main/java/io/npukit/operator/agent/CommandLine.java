package io.npukit.operator.agent;

import io.npukit.command.accounts.Account;
import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagHelp;
import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.GoFlagParser;
import io.npukit.command.flags.Version;
import io.npukit.operator.api.Codec;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** What the command lines of {@code agent}, {@code check} and {@code discover} share. */
record CommandLine(String program, FlagValues values) {
  static final Flag HOST_ROOT =
      Flag.string("hostRoot", "DIR", "/", "The folder that holds the host's files");
  static final Flag OUTPUT = Flag.string("output", "FILE", "", "A file that gets the answer too");
  static final Flag TRUST_OWNER =
      Flag.string("trustOwner", "USER", "", "A user besides root who may own the driver's library");

  private static final Flag VERSION = Flag.bool("version", false, "Print the version, and exit");

  /** Parses the arguments. For {@code -h} and {@code -version}, it answers and exits. */
  static CommandLine parse(String command, String purpose, List<Flag> own, String[] args) {
    String program = "npu-operator " + command;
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
      System.out.println("npu-operator version: " + Version.text());
      System.exit(0);
    }
    return new CommandLine(program, values);
  }

  Path hostRoot() {
    Path root = values.givenPath(HOST_ROOT).orElse(Path.of("/"));
    if (!Files.isDirectory(root)) {
      values.reject(HOST_ROOT, "is no folder. Name the one that holds the host's files.");
    }
    return root.toAbsolutePath();
  }

  OptionalInt trustedOwner() {
    Optional<String> user = values.user(TRUST_OWNER);
    if (user.isEmpty()) {
      return OptionalInt.empty();
    } else if (Account.isId(user.get())) {
      return OptionalInt.of(Integer.parseInt(user.get()));
    }
    try {
      Optional<Account> account = Account.find(user.get(), Path.of("/etc/passwd"));
      if (account.isPresent()) {
        return OptionalInt.of(account.get().uid());
      }
      values.reject(TRUST_OWNER, "is not in /etc/passwd. Give the user's number.");
    } catch (IOException e) {
      values.reject(TRUST_OWNER, "cannot be looked up (" + e + "). Give the user's number.");
    }
    return OptionalInt.empty();
  }

  /** Exits with status 2 if any flag that was read is bad. */
  void refuseProblems() {
    if (!values.problems().isEmpty()) {
      values.problems().forEach(problem -> System.err.println(program + ": " + problem));
      System.err.println("Run " + program + " -h for the list of flags.");
      System.exit(2);
    }
  }

  /** Writes in place, since a termination log is a mount of its own. */
  static void answer(Record answer, Optional<Path> output) throws IOException {
    String json = Codec.write(answer) + "\n";
    System.out.print(json);
    System.out.flush();
    if (output.isPresent()) {
      Files.writeString(output.get(), json);
    }
  }

  /** Exits with status 1. */
  void fail(Exception cause) {
    System.err.println(
        program + ": " + (cause instanceof FileSystemException ? cause : cause.getMessage()));
    Runtime.getRuntime().halt(1);
  }
}
