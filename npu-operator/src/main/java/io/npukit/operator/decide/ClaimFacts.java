package io.npukit.operator.decide;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Names;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the operator reads of a ResourceClaim that has been allocated.
 *
 * @param npus whether any of its devices is an NPU
 * @param users the UIDs of the pods that it is reserved for. It keeps its devices while they run
 */
public record ClaimFacts(boolean npus, Set<String> users) {
  /** Reads a claim, unless it has no allocation. */
  public static Optional<ClaimFacts> of(JsonObject claim) {
    if (!KubeJson.at(claim, "status", "allocation").isJsonObject()) {
      return Optional.empty();
    }
    return Optional.of(
        new ClaimFacts(
            KubeJson.items(claim, "status", "allocation", "devices", "results").stream()
                .anyMatch(result -> KubeJson.text(result, "driver").equals(Names.DRA_DRIVER)),
            KubeJson.items(claim, "status", "reservedFor").stream()
                .map(user -> KubeJson.text(user, "uid"))
                .collect(Collectors.toUnmodifiableSet())));
  }
}
