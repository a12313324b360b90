package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** Collects what slf4j-simple writes. */
final class CapturedLog implements AutoCloseable {
  private final PrintStream original = System.err;
  private final ByteArrayOutputStream text = new ByteArrayOutputStream();

  CapturedLog() {
    System.setErr(new PrintStream(text, true, UTF_8));
  }

  List<String> linesWith(String part) {
    return text.toString(UTF_8).lines().filter(line -> line.contains(part)).toList();
  }

  @Override
  public void close() {
    System.setErr(original);
  }
}
