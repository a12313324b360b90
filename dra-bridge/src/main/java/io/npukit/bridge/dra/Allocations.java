package io.npukit.bridge.dra;

import com.google.gson.JsonObject;
import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.kube.KubeJson;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads what the scheduler has allocated to a ResourceClaim. Pure. */
final class Allocations {
  private static final int LONGEST_QUOTE = 63;

  private Allocations() {}

  /** Returns whether the object is this claim, and still has devices of ours in this pool. */
  static boolean isAllocated(Claim claim, JsonObject object, String pool) {
    return isOf(claim, object)
        && results(object).stream().anyMatch(result -> KubeJson.text(result, "pool").equals(pool));
  }

  /**
   * Returns the claim with our devices in the object. Those of other drivers are left out.
   *
   * @throws RefusalException if it is another claim, or not for this node
   */
  static Claim read(Claim claim, JsonObject object, String pool) throws RefusalException {
    if (!isOf(claim, object)) {
      throw new RefusalException(
          "another claim has taken its name. Delete the pod, to have it scheduled anew.");
    }
    List<Claim.Use> uses = new ArrayList<>();
    for (JsonObject result : results(object)) {
      uses.add(use(result, pool));
    }
    if (uses.isEmpty()) {
      throw new RefusalException(
          "it has no device of "
              + ClaimNames.DRIVER
              + ". Delete the pod, to have it scheduled anew.");
    }
    return new Claim(claim.name(), Optional.of(KubeJson.uid(object)), uses);
  }

  private static Claim.Use use(JsonObject result, String pool) throws RefusalException {
    String device = KubeJson.text(result, "device");
    if (!KubeJson.text(result, "pool").equals(pool)) {
      throw new RefusalException(
          "its device %s is in the pool %s, and this node's is %s. Check the plugin's NODE_NAME."
              .formatted(quote(device), quote(KubeJson.text(result, "pool")), quote(pool)));
    }
    Token token =
        ClaimNames.token(device)
            .orElseThrow(
                () ->
                    new RefusalException(
                        "this driver has no device named "
                            + quote(device)
                            + ". Delete the pod, to have it scheduled anew."));
    // A container names the request, and not which of its alternatives was chosen.
    String request = KubeJson.text(result, "request").replaceFirst("/.*", "");
    return new Claim.Use(
        pool, token, List.of(request), KubeJson.text(result, "adminAccess").equals("true"));
  }

  private static boolean isOf(Claim claim, JsonObject object) {
    return claim.uid().map(KubeJson.uid(object)::equals).orElse(true);
  }

  private static List<JsonObject> results(JsonObject object) {
    return KubeJson.children(KubeJson.child(object, "status", "allocation", "devices"), "results")
        .stream()
        .filter(result -> KubeJson.text(result, "driver").equals(ClaimNames.DRIVER))
        .toList();
  }

  private static String quote(String text) {
    return '"'
        + text.substring(0, Math.min(text.length(), LONGEST_QUOTE)).replaceAll("[^ -~]", "?")
        + '"';
  }
}
