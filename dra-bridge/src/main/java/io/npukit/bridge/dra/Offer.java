package io.npukit.bridge.dra;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.kube.KubeJson;
import java.util.Map;

/**
 * One device for the scheduler.
 *
 * @param attributes each a string, an integer or a boolean
 * @param capacity each a quantity, in the form in which the API server returns it
 * @param fit whether it takes new work
 */
record Offer(
    String name, Map<String, Object> attributes, Map<String, String> capacity, boolean fit) {
  /** Only ever with the effect NoSchedule, which leaves running jobs alone. */
  static final String TAINT = ClaimNames.DRIVER + "/unhealthy";

  private static final int LONGEST_STRING = 64;

  Offer {
    attributes = Map.copyOf(attributes);
    capacity = Map.copyOf(capacity);
  }

  /** Returns the entry of a slice's {@code spec.devices}, with a taint unless it is fit. */
  JsonObject toJson() {
    JsonObject device = new JsonObject();
    device.addProperty("name", name);
    attributes.forEach((key, value) -> KubeJson.open(device, "attributes").add(key, typed(value)));
    capacity.forEach(
        (key, value) ->
            KubeJson.open(KubeJson.open(device, "capacity"), key).addProperty("value", value));
    if (!fit) {
      JsonObject taint = new JsonObject();
      taint.addProperty("key", TAINT);
      taint.addProperty("effect", "NoSchedule");
      JsonArray taints = new JsonArray();
      taints.add(taint);
      device.add("taints", taints);
    }
    return device;
  }

  private static JsonObject typed(Object value) {
    JsonObject typed = new JsonObject();
    if (value instanceof Integer number) {
      typed.addProperty("int", number);
    } else if (value instanceof Boolean truth) {
      typed.addProperty("bool", truth);
    } else {
      String text = value.toString();
      typed.addProperty("string", text.substring(0, Math.min(text.length(), LONGEST_STRING)));
    }
    return typed;
  }
}
