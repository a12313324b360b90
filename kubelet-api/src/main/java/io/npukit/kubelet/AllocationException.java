package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

/**
 * A plugin's refusal, which fails the pod. The kubelet receives the gRPC status {@code UNKNOWN}
 * with exactly this message, and shows it in the pod's status. From a {@link DraPlugin} the message
 * becomes the claim's error, and the kubelet tries again.
 */
public final class AllocationException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Takes the cause and the remedy, in words for the pod's owner. */
  public AllocationException(String message) {
    super(requireNonNull(message, "message"));
  }
}
