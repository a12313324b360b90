package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

/**
 * The health of one device of a DRA driver, which the kubelet shows in the status of its pods.
 *
 * @param pool as in the ResourceSlice
 * @param device as in the ResourceSlice
 * @param message for people, or empty. It is sent as one line, cut after 500 characters
 */
public record DeviceHealth(String pool, String device, boolean healthy, String message) {
  public DeviceHealth {
    Checks.poolAndDevice(pool, device);
    requireNonNull(message, "message");
  }
}
