package io.npukit.operator.api;

import com.google.gson.annotations.SerializedName;

/**
 * The state of one thing that the operator deploys.
 *
 * @param image the image of a workload, after the registry mapping
 * @param desired how many pods a workload should have
 * @param ready how many are ready and up to date
 */
public record Component(
    String name, State state, String image, int desired, int ready, String message) {
  /** The name of the component that only a pool with DRA has. */
  public static final String DEVICE_CLASSES = "device-classes";

  /** How far a component has come. */
  public enum State {
    @SerializedName("Progressing")
    PROGRESSING,
    @SerializedName("Ready")
    READY,
    @SerializedName("Failed")
    FAILED,
    /** It is switched off. */
    @SerializedName("Disabled")
    DISABLED,
    /** It is wanted, but the cluster has no place for it. */
    @SerializedName("Skipped")
    SKIPPED
  }
}
