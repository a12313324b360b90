package io.npukit.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Prints so that text from pods, files and the driver can neither steer a terminal nor forge a
 * line.
 */
public final class Terminal {
  private Terminal() {}

  /** Returns the line with a question mark for each control character. */
  public static String plain(String line) {
    return line.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
  }

  /** Writes the lines in UTF-8. */
  public static void print(OutputStream out, List<String> lines) throws IOException {
    for (String line : lines) {
      out.write((plain(line) + "\n").getBytes(UTF_8));
    }
    out.flush();
  }

  /** Writes one line to the command's standard error. */
  public static void complain(CommandSpec command, String message) {
    command.commandLine().getErr().println(plain(command.qualifiedName() + ": " + message));
  }
}
