package io.npukit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;

/** One run of the {@code npukit} command, in this process. */
public record Run(int status, String out, String err) {
  public static Run of(String arguments) {
    return of(new byte[0], arguments);
  }

  public static Run of(byte[] input, String arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StringWriter help = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Npukit.commandLine(new ByteArrayInputStream(input), out, false)
            .setOut(new PrintWriter(help))
            .setErr(new PrintWriter(err))
            .execute(arguments.isEmpty() ? new String[0] : arguments.split(" "));
    return new Run(status, out.toString(UTF_8) + help, err.toString());
  }
}
