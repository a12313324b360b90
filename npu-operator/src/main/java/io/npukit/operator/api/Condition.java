package io.npukit.operator.api;

import com.google.gson.annotations.SerializedName;
import java.time.Instant;
import java.util.Optional;

/** A condition in Kubernetes' usual form. */
public record Condition(
    String type,
    Truth status,
    String reason,
    String message,
    long observedGeneration,
    Optional<Instant> lastTransitionTime) {
  /** Whether a condition holds. */
  public enum Truth {
    @SerializedName("Unknown")
    UNKNOWN,
    @SerializedName("True")
    TRUE,
    @SerializedName("False")
    FALSE
  }
}
