package io.npukit.command.logging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;

class LineFormatTest {
  private static final LocalDateTime TIME = LocalDateTime.of(2024, 3, 1, 9, 5, 2, 3_456_789);

  @Test
  void columnsAreTheVendors() {
    assertThat(LineFormat.line(Severity.INFO, TIME, 1, "a/B.java:48", "ready", null))
        .isEqualTo("[INFO]     2024/03/01 09:05:02.003456 1       a/B.java:48    ready\n");
    assertThat(LineFormat.line(Severity.CRITICAL, TIME, 123456789, "a/B.java:48", "", null))
        .isEqualTo("[Critical] 2024/03/01 09:05:02.003456 123456789 a/B.java:48    \n");
  }

  @Test
  void controlCharactersBecomeSpacesAndOtherTextStays() {
    String hostile = "a\r\nb\033c\205d" + (char) 0x2028 + "e" + (char) 0x202e + "昇";

    assertThat(message(hostile, null)).isEqualTo("a  b c d e 昇");
    assertThat(message("", new IOException("x\ny"))).contains("x y");
  }

  @Test
  void aMessageIsCutAt1024CharactersButNeverInsideOne() {
    assertThat(message("x".repeat(1024), null)).hasSize(1024);
    assertThat(message("x".repeat(1025), null)).hasSize(1024);
    assertThat(message("x".repeat(1023) + Character.toString(0x1F600), null)).hasSize(1023);
  }

  @Test
  void theCausesSurviveALongMessage() {
    Exception thrown = new IllegalStateException("y".repeat(5000), new IOException("disk full"));

    assertThat(message("x".repeat(5000), thrown))
        .hasSizeLessThanOrEqualTo(1024)
        .contains("x: java.lang.IllegalStateException: y")
        .contains("; caused by java.io.IOException: disk full at ", "(LineFormatTest.java:");
  }

  @Test
  void aCircleOfCausesEnds() {
    Exception first = new Exception("first");
    first.initCause(new Exception("second", first));

    assertThat(message("m", first)).contains("first", "second").hasSizeLessThan(1024);
  }

  private static String message(String message, Throwable thrown) {
    String line = LineFormat.line(Severity.WARN, TIME, 1, "SOURCE", message, thrown);
    return line.substring(line.indexOf("SOURCE") + 10, line.length() - 1);
  }
}
