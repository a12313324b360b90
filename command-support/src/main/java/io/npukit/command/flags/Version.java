package io.npukit.command.flags;

import static java.util.Objects.requireNonNullElse;

/** The answer to {@code -version}. */
public final class Version {
  private Version() {}

  /** Returns the running jar's version, such as {@code 0.1.0}. */
  public static String number() {
    return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  /** Returns the running jar's version in the vendor's form: {@code v0.1.0_linux-aarch64}. */
  public static String text() {
    return "v"
        + number()
        + "_linux-"
        + System.getProperty("os.arch", "unknown").replace("amd64", "x86_64");
  }
}
