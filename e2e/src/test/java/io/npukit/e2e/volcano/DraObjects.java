package io.npukit.e2e.volcano;

import static io.npukit.e2e.volcano.Admin.text;
import static io.npukit.e2e.volcano.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.testkit.kubelet.DraClaim;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A node's ResourceSlices, and ResourceClaims in a namespace of the node's name. */
record DraObjects(Admin admin, String node) {
  static final String DRIVER = "npu.huawei.com";
  static final String API = "/apis/resource.k8s.io/v1";

  static List<String> names(int... chips) {
    return IntStream.of(chips).mapToObj(chip -> "npu-" + chip).toList();
  }

  static List<JsonObject> objects(JsonObject parent, String name) {
    return parent.has(name)
        ? parent.getAsJsonArray(name).asList().stream().map(JsonElement::getAsJsonObject).toList()
        : List.of();
  }

  static String pathOf(JsonObject slice) {
    return API + "/resourceslices/" + text(slice, "metadata", "name");
  }

  List<JsonObject> slices() {
    return objects(
        admin.get(API + "/resourceslices?fieldSelector=spec.nodeName%3D" + node), "items");
  }

  Map<String, JsonObject> devices() {
    Map<String, JsonObject> devices = new LinkedHashMap<>();
    slices()
        .forEach(
            slice ->
                objects(slice.getAsJsonObject("spec"), "devices")
                    .forEach(device -> devices.put(text(device, "name"), device)));
    return devices;
  }

  void awaitOffered(int... chips) {
    eventually(() -> assertThat(devices().keySet()).containsExactlyElementsOf(names(chips)));
  }

  /** Creates a claim for so many chips, with the constraints. */
  DraClaim claim(String name, int count, List<Map<String, String>> constraints) {
    return claim(name, Map.of("deviceClassName", DRIVER, "count", count), constraints);
  }

  private DraClaim claim(
      String name, Map<String, Object> exactly, List<Map<String, String>> constraints) {
    admin.createIfAbsent(
        "/api/v1/namespaces",
        Map.of(
            "metadata",
            Map.of("name", node, "labels", Map.of("resource.kubernetes.io/admin-access", "true"))));
    Map<String, Object> devices =
        Map.of(
            "requests",
            List.of(Map.of("name", "npus", "exactly", exactly)),
            "constraints",
            constraints);
    JsonObject claim =
        admin.create(
            claims(), Map.of("metadata", Map.of("name", name), "spec", Map.of("devices", devices)));
    return new DraClaim(node, name, text(claim, "metadata", "uid"));
  }

  /** Creates a claim, and allocates these chips to it as a scheduler would. */
  DraClaim allocate(String name, int... chips) {
    return allocate(name, false, chips);
  }

  DraClaim allocate(String name, boolean adminAccess, int... chips) {
    DraClaim claim =
        claim(
            name,
            Map.of("deviceClassName", DRIVER, "count", chips.length, "adminAccess", adminAccess),
            List.of());
    List<Map<String, Object>> results =
        names(chips).stream()
            .map(
                device ->
                    Map.<String, Object>of(
                        "request",
                        "npus",
                        "driver",
                        DRIVER,
                        "pool",
                        node,
                        "device",
                        device,
                        "adminAccess",
                        adminAccess))
            .toList();
    admin.patch(
        claims() + "/" + name + "/status",
        Map.of("status", Map.of("allocation", Map.of("devices", Map.of("results", results)))));
    return claim;
  }

  List<String> allocated(DraClaim claim) {
    JsonObject allocation =
        admin
            .get(claims() + "/" + claim.name())
            .getAsJsonObject("status")
            .getAsJsonObject("allocation");
    return allocation == null
        ? List.of()
        : objects(allocation.getAsJsonObject("devices"), "results").stream()
            .map(it -> text(it, "device"))
            .toList();
  }

  private String claims() {
    return API + "/namespaces/" + node + "/resourceclaims";
  }
}
