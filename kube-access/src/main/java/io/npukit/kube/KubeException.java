package io.npukit.kube;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A request failed. The message names the request and the cause, and holds no secret. */
public final class KubeException extends IOException {
  private final @Nullable Integer status;
  private final boolean retryable;
  private final @Nullable Duration retryAfter;

  private KubeException(
      String message, @Nullable Integer status, boolean retryable, @Nullable Duration retryAfter) {
    super(message);
    this.status = status;
    this.retryable = retryable;
    this.retryAfter = retryAfter;
  }

  static KubeException refused(String message, int status, Optional<Duration> retryAfter) {
    boolean retryable = status == 401 || status == 408 || status == 429 || status >= 500;
    return new KubeException(message, status, retryable, retryAfter.orElse(null));
  }

  static KubeException passing(String message) {
    return new KubeException(message, null, true, null);
  }

  static KubeException lasting(String message) {
    return new KubeException(message, null, false, null);
  }

  /** Returns the HTTP status with which the server refused; empty if it gave no usable answer. */
  public OptionalInt status() {
    return status == null ? OptionalInt.empty() : OptionalInt.of(status);
  }

  /**
   * Tells whether the same request may succeed later: after trouble with the network or TLS, and
   * after 401 (credentials get renewed), 408, 429 and 5xx. A write that got no answer may have
   * taken effect.
   */
  public boolean isRetryable() {
    return retryable;
  }

  /** Returns how long the server asked us to wait, at most ten minutes. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  /** Tells whether the server refused with this HTTP status. */
  public boolean hasStatus(int code) {
    return status != null && status == code;
  }
}
