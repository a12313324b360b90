package io.npukit.testkit.kubelet;

/**
 * One device in a DRA driver's health report.
 *
 * @param health {@code Healthy}, {@code Unhealthy} or {@code Unknown}
 */
public record DraHealth(
    String pool, String device, String health, long unixSeconds, String message) {}
