package io.npukit.command.control;

import static java.util.Objects.requireNonNull;

import com.google.gson.annotations.SerializedName;
import java.util.List;

/**
 * One request to the plugin.
 *
 * @param chips as the admin typed them
 * @param unicode whether the answer's picture may use box characters
 */
public record Order(Verb verb, List<String> chips, boolean unicode) {
  /** What is asked for. */
  public enum Verb {
    @SerializedName("status")
    STATUS,
    @SerializedName("separate")
    SEPARATE,
    @SerializedName("release")
    RELEASE,
    @SerializedName("pause")
    PAUSE,
    @SerializedName("resume")
    RESUME
  }

  /** Refuses what a line of JSON has left out. */
  public Order {
    requireNonNull(verb);
    chips = List.copyOf(chips);
  }

  /** Returns an order that names no chip. */
  public static Order of(Verb verb) {
    return new Order(verb, List.of(), false);
  }
}
