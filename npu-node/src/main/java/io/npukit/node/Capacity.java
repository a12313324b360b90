package io.npukit.node;

import io.npukit.dcmi.Reading;

/**
 * How large a chip is, by the driver's last answers. It is asked until it has told or cannot.
 *
 * @param aiCores the chip's AI cores
 * @param hbmMegabytes the size of its HBM
 */
public record Capacity(Reading<Integer> aiCores, Reading<Integer> hbmMegabytes) {
  boolean isSettled() {
    return isFinal(aiCores) && isFinal(hbmMegabytes);
  }

  static boolean isFinal(Reading<?> reading) {
    return reading instanceof Reading.Value || reading instanceof Reading.Unsupported;
  }
}
