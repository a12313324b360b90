package io.npukit.examples.extender;

/**
 * Whether a node can take a pod.
 *
 * @param reason why not; empty if it can
 * @param passing whether that may be over as soon as the node has reported
 */
record Verdict(String reason, boolean passing) {
  static final Verdict FITS = new Verdict("", false);
  static final Verdict OTHER_TYPE = new Verdict("node(s) had NPUs of another type", false);
  static final Verdict ILLEGAL_SIZE =
      new Verdict("node(s) had no legal NPU set of that size, even when idle", false);
  static final Verdict TOO_FEW = new Verdict("node(s) had too few free, healthy NPUs", false);
  static final Verdict SCATTERED =
      new Verdict("node(s) had enough free NPUs, but no legal set among them", false);
  static final Verdict CONTAINERS =
      new Verdict(
          "node(s) might give a container an illegal NPU set (an init container should ask for"
              + " as many NPUs as the next container, or for none)",
          false);
  static final Verdict UNLISTED = new Verdict("node(s) did not list their idle NPUs as free", true);
  static final Verdict ADMITTING =
      new Verdict("node(s) had yet to report the NPUs of earlier pods", true);

  boolean fits() {
    return reason.isEmpty();
  }
}
