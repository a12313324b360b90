package io.npukit.testkit.kubelet;

import java.util.Optional;

/**
 * One {@code Register} call, accepted or not.
 *
 * @param endpoint the name of the plugin's socket
 * @param options as the request gave them
 * @param authority the call's {@code :authority} header, or the empty string
 * @param refusal the error that the plugin got; empty if it was accepted
 * @param arrivalNanos {@link System#nanoTime} when the call came
 */
public record Registration(
    String version,
    String endpoint,
    String resourceName,
    PluginOptions options,
    String authority,
    Optional<String> refusal,
    long arrivalNanos) {
  Registration refused(String reason) {
    return new Registration(
        version, endpoint, resourceName, options, authority, Optional.of(reason), arrivalNanos);
  }
}
