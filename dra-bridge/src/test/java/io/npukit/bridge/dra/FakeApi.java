package io.npukit.bridge.dra;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeJson;
import io.npukit.node.ledger.ClaimName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One node's slices and claims, in memory. */
final class FakeApi implements Api {
  final Map<String, JsonObject> slices = new TreeMap<>();
  final Map<ClaimName, JsonObject> claims = new HashMap<>();
  final List<String> writes = new ArrayList<>();
  boolean keepsTaints;
  boolean dryRunKeepsTaints;
  int claimReads;
  private int version;

  /** Returns a claim with these results, each as {@code driver pool device request}. */
  static JsonObject claimWith(String uid, String... results) {
    List<String> items = new ArrayList<>();
    for (String result : results) {
      items.add(
          "{driver: '%s', pool: '%s', device: '%s', request: '%s'}"
              .formatted((Object[]) result.split(" ", -1)));
    }
    return JsonParser.parseString(
            "{metadata: {uid: '%s'}, status: {allocation: {devices: {results: %s}}}}"
                .formatted(uid, items))
        .getAsJsonObject();
  }

  /** Returns the devices' names, with a star after those that are tainted. */
  List<String> devices() {
    return slices.values().stream()
        .flatMap(slice -> KubeJson.children(KubeJson.child(slice, "spec"), "devices").stream())
        .map(device -> KubeJson.text(device, "name") + (device.has("taints") ? "*" : ""))
        .toList();
  }

  @Override
  public Optional<JsonObject> claim(ClaimName name) {
    claimReads++;
    return Optional.ofNullable(claims.get(name));
  }

  @Override
  public String nodeUid() {
    return "node-uid";
  }

  @Override
  public List<JsonObject> slices() {
    return slices.values().stream().map(JsonObject::deepCopy).toList();
  }

  @Override
  public JsonObject create(JsonObject slice) {
    return store("create", slice);
  }

  @Override
  public JsonObject tryOut(JsonObject slice) {
    return admitted(slice, dryRunKeepsTaints);
  }

  @Override
  public JsonObject replace(JsonObject slice) {
    return store("update", slice);
  }

  @Override
  public void delete(JsonObject slice) {
    writes.add("delete");
    slices.remove(Pool.nameOf(slice));
  }

  private JsonObject store(String verb, JsonObject slice) {
    writes.add(verb);
    JsonObject stored = admitted(slice, keepsTaints);
    version++;
    KubeJson.open(stored, "metadata").addProperty("resourceVersion", Integer.toString(version));
    slices.put(Pool.nameOf(stored), stored);
    return stored.deepCopy();
  }

  private static JsonObject admitted(JsonObject slice, boolean withTaints) {
    JsonObject copy = slice.deepCopy();
    if (!withTaints) {
      KubeJson.children(KubeJson.child(copy, "spec"), "devices")
          .forEach(device -> device.remove("taints"));
    }
    return copy;
  }
}
