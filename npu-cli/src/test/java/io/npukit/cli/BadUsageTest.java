package io.npukit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadUsageTest {
  @ParameterizedTest
  @CsvSource({
    "doctor -hotReset=2, Unknown option: '-hotReset'",
    "status -hostroot=/host, Unknown option: '-hostroot'",
    "doctor --pw=hunter2, Unknown option: '--pw'",
    "status --cluster --token hunter2, Unknown option: '--token'",
    "doctor --timeout=eyJhbGciOiJhunter2, '[removed]'"
  })
  void aWrongOptionIsNamedWithoutItsValueAndIsNeverTakenForHelp(String line, String message) {
    StringWriter err = new StringWriter();

    int status =
        Npukit.commandLine(InputStream.nullInputStream(), OutputStream.nullOutputStream(), false)
            .setErr(new PrintWriter(err))
            .execute(line.split(" "));

    assertThat(status).isEqualTo(2);
    assertThat(err.toString()).contains(message).doesNotContain("hunter2");
  }
}
