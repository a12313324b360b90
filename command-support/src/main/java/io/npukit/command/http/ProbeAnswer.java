package io.npukit.command.http;

/** The outcome of a probe, with the reason in words. */
public record ProbeAnswer(boolean ok, String text) {
  public static ProbeAnswer passed(String text) {
    return new ProbeAnswer(true, text);
  }

  public static ProbeAnswer failed(String text) {
    return new ProbeAnswer(false, text);
  }
}
