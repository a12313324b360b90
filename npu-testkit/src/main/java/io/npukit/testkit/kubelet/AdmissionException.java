package io.npukit.testkit.kubelet;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What would end a pod in {@code UnexpectedAdmissionError}. If the plugin answered with an error,
 * the message is exactly the plugin's.
 */
public final class AdmissionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final @Nullable String grpcCode;

  AdmissionException(String message) {
    super(message);
    this.grpcCode = null;
  }

  AdmissionException(String grpcCode, String message, Throwable cause) {
    super(message, cause);
    this.grpcCode = grpcCode;
  }

  /** Returns the failed call's status, such as {@code UNKNOWN}; empty if the kubelet refused. */
  public Optional<String> grpcCode() {
    return Optional.ofNullable(grpcCode);
  }
}
