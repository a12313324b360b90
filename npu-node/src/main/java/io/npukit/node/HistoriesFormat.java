package io.npukit.node;

import static io.npukit.node.store.StateFile.field;

import com.google.gson.JsonObject;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.policy.FaultHistory;
import io.npukit.node.store.StateFile;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** {@code faults.json}; docs/state.md describes it. */
final class HistoriesFormat implements StateFile.Format<Map<PhysicalId, FaultHistory>> {
  @Override
  public String fileName() {
    return "faults.json";
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public Map<PhysicalId, FaultHistory> empty() {
    return Map.of();
  }

  @Override
  public String ifLost() {
    return "Faults are counted from zero again.";
  }

  @Override
  public void encode(Map<PhysicalId, FaultHistory> histories, JsonObject into) {
    JsonObject chips = new JsonObject();
    new TreeMap<>(histories)
        .forEach((chip, history) -> chips.add(Integer.toString(chip.value()), history.toJson()));
    into.add("chips", chips);
  }

  @Override
  public Map<PhysicalId, FaultHistory> decode(JsonObject json) {
    Map<PhysicalId, FaultHistory> histories = new HashMap<>();
    field(json, "chips")
        .getAsJsonObject()
        .asMap()
        .forEach(
            (chip, history) ->
                histories.put(
                    new PhysicalId(Integer.parseInt(chip)),
                    FaultHistory.fromJson(history.getAsJsonObject())));
    return histories;
  }
}
