package io.npukit.operator.decide;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Json;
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
    if (!Json.at(claim, "status", "allocation").isJsonObject()) {
      return Optional.empty();
    }
    return Optional.of(
        new ClaimFacts(
            Json.items(claim, "status", "allocation", "devices", "results").stream()
                .anyMatch(result -> Json.text(result, "driver").equals(Names.DRA_DRIVER)),
            Json.items(claim, "status", "reservedFor").stream()
                .map(user -> Json.text(user, "uid"))
                .collect(Collectors.toUnmodifiableSet())));
  }
}
