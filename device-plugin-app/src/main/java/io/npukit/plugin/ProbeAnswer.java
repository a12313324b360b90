package io.npukit.plugin;

/** The outcome of a probe, with the reason in words. */
record ProbeAnswer(boolean ok, String text) {
  static ProbeAnswer passed(String text) {
    return new ProbeAnswer(true, text);
  }

  static ProbeAnswer failed(String text) {
    return new ProbeAnswer(false, text);
  }
}
