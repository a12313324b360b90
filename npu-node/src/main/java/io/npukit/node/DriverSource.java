package io.npukit.node;

import io.npukit.dcmi.Driver;
import io.npukit.dcmi.DriverException;

/** Opens the driver. It is called again after each failure, and not after a success. */
@FunctionalInterface
public interface DriverSource {
  /** Returns a driver that the caller will close. */
  Driver open() throws DriverException;
}
