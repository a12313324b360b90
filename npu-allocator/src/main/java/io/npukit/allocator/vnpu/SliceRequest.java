package io.npukit.allocator.vnpu;

import io.npukit.allocator.vnpu.Template.Media;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A pod's wish for one vNPU.
 *
 * @param cores its request for {@code huawei.com/npu-core}
 * @param level its label {@code vnpu-level}
 * @param media its label {@code vnpu-dvpp}: {@code yes} is all, {@code no} is none, and {@code
 *     null} is a share
 */
public record SliceRequest(int cores, Level level, Media media) {
  /** Chooses between templates that differ in their AI CPUs. */
  public enum Level {
    /** The fewest. */
    LOW,
    /** The most, or else the fewest if no chip has room for that. */
    HIGH
  }

  /**
   * Checks the size.
   *
   * @throws IllegalArgumentException if there are no cores
   */
  public SliceRequest {
    if (cores < 1) {
      throw new IllegalArgumentException("A vNPU needs 1 core or more, got " + cores);
    }
    Objects.requireNonNull(level, "level");
    Objects.requireNonNull(media, "media");
  }

  /** Returns the request of a pod without labels: the low level, and a share of the engines. */
  public static SliceRequest of(int cores) {
    return new SliceRequest(cores, Level.LOW, Media.SHARE);
  }

  /**
   * Reads a pod's labels as the vendor's scheduler does, to which any level but {@code high} is
   * low.
   *
   * @return empty if {@code vnpu-dvpp} is there and is not {@code yes}, {@code no} or {@code null}
   */
  public static Optional<SliceRequest> fromLabels(int cores, Map<String, String> labels) {
    Level level = "high".equals(labels.get("vnpu-level")) ? Level.HIGH : Level.LOW;
    return switch (labels.getOrDefault("vnpu-dvpp", "null")) {
      case "yes" -> Optional.of(new SliceRequest(cores, level, Media.ALL));
      case "no" -> Optional.of(new SliceRequest(cores, level, Media.NONE));
      case "null" -> Optional.of(new SliceRequest(cores, level, Media.SHARE));
      default -> Optional.empty();
    };
  }
}
