package io.npukit.volcano;

import io.npukit.allocator.ChipSet;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The annotations by which a scheduler claims chips for a pod and the node answers. The claim
 * itself is under the key {@link DeviceType#resource}.
 */
public final class PodAnnotations {
  /** When the scheduler chose the chips, in Unix nanoseconds; later {@link #SERVED}. */
  public static final String PREDICATE_TIME = "predicate-time";

  /** The value of {@link #PREDICATE_TIME} once the node has handed the chips over. */
  public static final String SERVED = "18446744073709551615";

  /** The chips that the pod really has. A v7.3 scheduler may write it before the pod is served. */
  public static final String REAL = "huawei.com/AscendReal";

  /** The device IDs that the kubelet believes the pod to have. */
  public static final String KUBELET_IDS = "huawei.com/kltDev";

  /** Holds a {@link PodConfiguration}, unless {@link DeviceType#configurationKey} is another. */
  public static final String CONFIGURATION =
      "ascend.kubectl.kubernetes.io/ascend-910-configuration";

  /** The pod's position in its job, from 0. */
  public static final String RANK_INDEX = "hccl/rankIndex";

  private PodAnnotations() {}

  /**
   * Returns when the chips were chosen. It is empty if the pod is served, or if the annotation is
   * missing or no number from 0 to {@link Long#MAX_VALUE}.
   */
  public static OptionalLong predicateTime(Map<String, String> annotations) {
    return Decimals.within(annotations.getOrDefault(PREDICATE_TIME, ""), 0, Long.MAX_VALUE);
  }

  /** Returns the pod's position in its job; empty if it is missing or no number from 0 up. */
  public static OptionalInt rankIndex(Map<String, String> annotations) {
    return Decimals.within(annotations.getOrDefault(RANK_INDEX, ""), 0, Integer.MAX_VALUE).stream()
        .mapToInt(Math::toIntExact)
        .findFirst();
  }

  /** Returns whether the node has marked the pod's claim as served. */
  public static boolean isServed(Map<String, String> annotations) {
    return SERVED.equals(annotations.get(PREDICATE_TIME));
  }

  /**
   * Returns the annotations that a scheduler binds a pod with.
   *
   * @param chips the chips of the whole pod
   * @param predicateTimeNanos the time of the choice, in Unix nanoseconds
   * @throws IllegalArgumentException if there are no chips or the time is negative
   */
  public static Map<String, String> claim(DeviceType type, ChipSet chips, long predicateTimeNanos) {
    if (chips.isEmpty()) {
      throw new IllegalArgumentException("A claim needs a chip. Bind other pods without one.");
    }
    return claim(type.resource(), type.join(chips), predicateTimeNanos);
  }

  /**
   * Returns the annotations that a scheduler binds a pod with that asks for AI cores.
   *
   * @param predicateTimeNanos the time of the choice, in Unix nanoseconds
   * @throws IllegalArgumentException if the time is negative
   */
  public static Map<String, String> claim(CoreClaim claim, long predicateTimeNanos) {
    return claim(CoreClaim.RESOURCE, claim.text(), predicateTimeNanos);
  }

  private static Map<String, String> claim(String key, String value, long predicateTimeNanos) {
    Decimals.check("The time of a claim", predicateTimeNanos, Long.MAX_VALUE);
    return Map.of(key, value, PREDICATE_TIME, Long.toString(predicateTimeNanos));
  }

  /**
   * Returns every chip of the type that the claim, a {@link CoreClaim} or {@link #REAL} names,
   * whole or by a vNPU, and so may not be given whole to another pod. A malformed name is skipped
   * and does not hide the others. A renamed type's claim also counts under its standard key.
   */
  public static ChipSet named(DeviceType type, Map<String, String> annotations) {
    ChipSet byCores = CoreClaims.legibleChips(annotations.getOrDefault(CoreClaim.RESOURCE, ""));
    return Stream.of(type.resource(), DeviceType.DOMAIN + type.name(), REAL)
        .distinct()
        .map(key -> type.wellFormed(annotations.getOrDefault(key, "")))
        .reduce(byCores, ChipSet::union);
  }
}
