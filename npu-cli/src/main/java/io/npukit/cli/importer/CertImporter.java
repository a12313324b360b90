package io.npukit.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.GoFlagParser;
import io.npukit.command.flags.UserText;
import io.npukit.command.flags.Version;
import io.npukit.command.logging.LogProvider;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.InstantSource;
import java.util.List;

/** The {@code cert-importer} command. */
public final class CertImporter {
  static final int FAILED = 1;
  static final int BAD_FLAGS = 2;

  private final InputStream in;
  private final PrintStream out;
  private final PrintStream err;
  private final Caller caller;
  private final InstantSource clock;

  CertImporter(
      InputStream in, PrintStream out, PrintStream err, Caller caller, InstantSource clock) {
    this.in = in;
    this.out = out;
    this.err = err;
    this.caller = caller;
    this.clock = clock;
  }

  /** Exits with 0, with 1 after a failure, or with 2 for bad flags. */
  public static void main(String[] args) {
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    // The log copies its lines to System.out, but standard output is for answers alone.
    System.setOut(System.err);
    // Naming the provider spares a search of the class path, which slows the start.
    System.setProperty("slf4j.provider", LogProvider.class.getName());
    System.setProperty("slf4j.internal.verbosity", "WARN");
    try {
      Caller caller = Caller.ofThisProcess();
      System.exit(
          new CertImporter(System.in, out, System.err, caller, InstantSource.system())
              .run(List.of(args)));
    } catch (IOException e) {
      System.err.println("Cannot tell who runs this: " + e.getMessage() + ". Mount /proc.");
      System.exit(FAILED);
    }
  }

  int run(List<String> args) {
    // Problems with flags quote them, and a path goes into the log.
    if (args.stream().anyMatch(UserText::looksLikeContent)) {
      err.println(
          "An argument looks like the content of a file, so it is not repeated here. Give the"
              + " file's name, or use -kubeConfig=- and standard input.");
      return BAD_FLAGS;
    }
    GoFlagParser.Parsed parsed = GoFlagParser.parse(ImporterFlags.ALL, args);
    FlagValues values = new FlagValues(parsed);
    if (parsed.help()) {
      out.print(ImporterFlags.help());
    } else if (parsed.problems().isEmpty() && values.bool(ImporterFlags.VERSION)) {
      out.println("cert-importer version: " + Version.text());
    } else {
      Request request = new RequestReader(values).read();
      if (!values.problems().isEmpty()) {
        values.problems().forEach(err::println);
        return BAD_FLAGS;
      }
      if (!new Job(request, caller, clock).run(in, out)) {
        return FAILED;
      }
    }
    if (out.checkError()) {
      err.println("Cannot write to standard output. Check where it leads.");
      return FAILED;
    }
    return 0;
  }
}
