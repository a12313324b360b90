package io.npukit.node;

import java.util.List;
import java.util.Optional;

/** What the last scan of the driver and the host found, beside the chips. */
record Survey(
    DriverStatus driver,
    boolean initFailed,
    Optional<Product> product,
    Optional<ContainerSetup> setup,
    HostFacts host,
    List<String> gaps) {

  static final Survey NONE =
      new Survey(
          DriverStatus.STARTING,
          false,
          Optional.empty(),
          Optional.empty(),
          HostFacts.NONE,
          List.of());

  Survey {
    gaps = List.copyOf(gaps);
  }

  Survey withDriver(DriverStatus next, boolean nextInitFailed) {
    return new Survey(next, nextInitFailed, product, setup, host, gaps);
  }
}
