package io.npukit.operator.decide;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A pod's ResourceClaims. Only the claims themselves tell whose devices they have.
 *
 * @param names in the pod's namespace; an empty one stands for a claim that is yet to be made
 */
public record PodClaims(List<String> names, Use use) {
  /** Those of a pod that has none. */
  public static final PodClaims NONE = new PodClaims(List.of(), Use.NO_NPUS);

  /** What the claims give the pod. */
  public enum Use {
    NO_NPUS,
    /** The pod is waited for, and never evicted. */
    UNKNOWN,
    NPUS
  }

  static PodClaims of(JsonObject pod) {
    List<String> names = new ArrayList<>();
    for (JsonElement wish : KubeJson.items(pod, "spec", "resourceClaims")) {
      nameOf(wish, KubeJson.items(pod, "status", "resourceClaimStatuses")).ifPresent(names::add);
    }
    // The scheduler makes this one for an extended resource that a DeviceClass serves.
    String implied =
        KubeJson.text(pod, "status", "extendedResourceClaimStatus", "resourceClaimName");
    if (!implied.isEmpty()) {
      names.add(implied);
    }
    return names.isEmpty() ? NONE : new PodClaims(List.copyOf(names), Use.UNKNOWN);
  }

  /** Returns the use, given those of the claims that exist and have an allocation, by name. */
  public Use judge(Map<String, ClaimFacts> allocated) {
    if (names.stream().map(allocated::get).anyMatch(claim -> claim != null && claim.npus())) {
      return Use.NPUS;
    }
    return allocated.keySet().containsAll(names) ? Use.NO_NPUS : Use.UNKNOWN;
  }

  /** A status without a name says that the template needed no claim. */
  private static Optional<String> nameOf(JsonElement wish, List<JsonElement> statuses) {
    String shared = KubeJson.text(wish, "resourceClaimName");
    Optional<String> made =
        statuses.stream()
            .filter(status -> KubeJson.text(status, "name").equals(KubeJson.text(wish, "name")))
            .map(status -> KubeJson.text(status, "resourceClaimName"))
            .findFirst();
    return made.isEmpty() || !shared.isEmpty()
        ? Optional.of(shared)
        : made.filter(name -> !name.isEmpty());
  }
}
