package io.npukit.examples.extender;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.NodeMetadata;
import io.npukit.volcano.PodAnnotations;
import io.npukit.volcano.SuperPodSlot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A kind of node, and the objects that it and its plugin would publish. */
record Model(String machine, DeviceType type, Map<String, String> labels) {
  static final Model RINGS = of("910-8", "Ascend910", "accelerator-type", "module");
  static final Model BOX16 = of("A2-16", "Ascend910", "accelerator-type", "module-910b-16");
  static final Model A3 = of("A3-16", "Ascend910", "accelerator-type", "module-a3-16");
  static final Model DUO = of("300I-Duo-8", "Ascend310P", "infer-card-type", "card-300i-duo");
  static final Model CARDS = of("300I-16", "Ascend310", "accelerator", "huawei-Ascend310");

  private static Model of(String machine, String type, String label, String value) {
    return new Model(machine, new DeviceType(type), Map.of(label, value));
  }

  static JsonObject json(Object value) {
    return new Gson().toJsonTree(value).getAsJsonObject();
  }

  ChipSet chips() {
    return Machine.named(machine).chips();
  }

  JsonObject node(String name) {
    Map<Integer, NodeMetadata.Address> chips = new TreeMap<>();
    chips().forEach(chip -> chips.put(chip, new NodeMetadata.Address("", 0)));
    Map<String, String> annotations =
        new NodeMetadata(type, chips, SuperPodSlot.UNKNOWN, false).toAnnotations();
    return json(
        Map.of("metadata", Map.of("name", name, "labels", labels, "annotations", annotations)));
  }

  JsonObject configMap(String node, ChipSet free, ChipSet unhealthy, ChipSet unlinked) {
    ChipLists lists = new ChipLists(type, free, unhealthy, unlinked, ChipSet.of(), List.of());
    String info = new DeviceInfo(lists.toDeviceList(), 1, Optional.empty()).toJson();
    return json(
        Map.of(
            "metadata", Map.of("name", DeviceInfoConfigMap.name(node)),
            "data", Map.of(DeviceInfoConfigMap.DEVICE_INFO, info)));
  }

  /** Returns an unbound pod. Its containers are like {@code init:1 sidecar:1 2}. */
  JsonObject pod(String name, String containers) {
    JsonArray init = new JsonArray();
    JsonArray apps = new JsonArray();
    for (String word : containers.split(" ", -1)) {
      JsonObject container = new JsonObject();
      String count = word.substring(word.indexOf(':') + 1);
      Json.put(container, new JsonPrimitive(count), "resources", "limits", type.resource());
      if (word.startsWith("sidecar")) {
        container.addProperty("restartPolicy", "Always");
      }
      (word.contains(":") ? init : apps).add(container);
    }
    return json(
        Map.of(
            "metadata", Map.of("namespace", "team", "name", name, "uid", name),
            "spec", Map.of("schedulerName", "npukit", "initContainers", init, "containers", apps)));
  }

  static JsonObject with(JsonObject pod, String value, String... path) {
    JsonObject copy = pod.deepCopy();
    Json.put(copy, new JsonPrimitive(value), path);
    return copy;
  }

  static JsonObject bound(JsonObject pod, String node) {
    return with(pod, node, "spec", "nodeName");
  }

  JsonObject served(JsonObject pod, ChipSet chips) {
    JsonObject named = with(pod, type.join(chips), "metadata", "annotations", PodAnnotations.REAL);
    return with(
        named, PodAnnotations.SERVED, "metadata", "annotations", PodAnnotations.PREDICATE_TIME);
  }
}
