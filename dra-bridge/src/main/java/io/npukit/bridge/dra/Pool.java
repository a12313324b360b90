package io.npukit.bridge.dra;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.kube.KubeJson;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A node's ResourceSlices as they should be. Pure.
 *
 * @param name of the Node, and of the pool
 * @param nodeUid of the Node, which owns the slices so that they go with it
 * @param offers none for no slice at all
 */
record Pool(String name, String nodeUid, List<Offer> offers) {
  /** The API's limit for a slice with taints. Keeping to it always, a fault moves no device. */
  static final int DEVICES_PER_SLICE = 64;

  Pool {
    offers = List.copyOf(offers);
  }

  /** Returns the pool for a cluster that drops taints. */
  Pool withoutUnfit() {
    return new Pool(name, nodeUid, offers.stream().filter(Offer::fit).toList());
  }

  List<JsonObject> slices(long generation) {
    int count = (offers.size() + DEVICES_PER_SLICE - 1) / DEVICES_PER_SLICE;
    return IntStream.range(0, count).mapToObj(index -> slice(index, count, generation)).toList();
  }

  /** Returns whether these are exactly the pool's slices, all of one generation. */
  boolean isShownBy(List<JsonObject> present) {
    List<JsonObject> wanted = slices(generation(present));
    return wanted.size() == present.size()
        && wanted.stream().allMatch(slice -> present.stream().anyMatch(it -> matches(slice, it)));
  }

  /** Returns the highest generation among the slices; 0 for none. */
  static long generation(List<JsonObject> slices) {
    return slices.stream()
        .map(slice -> KubeJson.text(KubeJson.child(slice, "spec", "pool"), "generation"))
        .filter(text -> text.matches("[0-9]{1,18}"))
        .mapToLong(Long::parseLong)
        .max()
        .orElse(0);
  }

  static String nameOf(JsonObject slice) {
    return KubeJson.text(KubeJson.child(slice, "metadata"), "name");
  }

  static long taintedDevices(JsonObject slice) {
    return devices(slice).stream()
        .filter(device -> !KubeJson.children(device, "taints").isEmpty())
        .count();
  }

  private JsonObject slice(int index, int count, long generation) {
    JsonObject slice = new JsonObject();
    slice.addProperty("apiVersion", "resource.k8s.io/v1");
    slice.addProperty("kind", "ResourceSlice");
    JsonObject metadata = KubeJson.open(slice, "metadata");
    metadata.addProperty("name", name + "-" + ClaimNames.DRIVER + "-" + index);
    metadata.add("ownerReferences", owners());
    JsonObject spec = KubeJson.open(slice, "spec");
    spec.addProperty("driver", ClaimNames.DRIVER);
    spec.addProperty("nodeName", name);
    JsonObject pool = KubeJson.open(spec, "pool");
    pool.addProperty("name", name);
    pool.addProperty("generation", generation);
    pool.addProperty("resourceSliceCount", count);
    JsonArray devices = new JsonArray();
    offers.stream()
        .skip((long) index * DEVICES_PER_SLICE)
        .limit(DEVICES_PER_SLICE)
        .forEach(offer -> devices.add(offer.toJson()));
    spec.add("devices", devices);
    return slice;
  }

  private JsonArray owners() {
    JsonObject owner = new JsonObject();
    owner.addProperty("apiVersion", "v1");
    owner.addProperty("kind", "Node");
    owner.addProperty("name", name);
    owner.addProperty("uid", nodeUid);
    owner.addProperty("controller", true);
    JsonArray owners = new JsonArray();
    owners.add(owner);
    return owners;
  }

  private boolean matches(JsonObject wanted, JsonObject present) {
    JsonObject stored = present.deepCopy();
    // The API server dates each taint.
    devices(stored)
        .forEach(
            device ->
                KubeJson.children(device, "taints").forEach(taint -> taint.remove("timeAdded")));
    return nameOf(wanted).equals(nameOf(stored))
        && owners().equals(KubeJson.child(stored, "metadata").get("ownerReferences"))
        && KubeJson.child(wanted, "spec").equals(KubeJson.child(stored, "spec"));
  }

  private static List<JsonObject> devices(JsonObject slice) {
    return KubeJson.children(KubeJson.child(slice, "spec"), "devices");
  }
}
