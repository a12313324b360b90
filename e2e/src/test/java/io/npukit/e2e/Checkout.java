package io.npukit.e2e;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** Where the build's inputs and outputs are. */
public final class Checkout {
  public static final Path ROOT =
      Path.of(
              requireNonNull(
                  System.getProperty("npukit.root"), "Set -Dnpukit.root to the checkout"))
          .normalize();
  public static final Path DISTRIBUTION = ROOT.resolve("distribution/target/npukit");

  private Checkout() {}
}
