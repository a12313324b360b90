package io.npukit.node;

import static io.npukit.node.store.StateFile.field;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.store.StateFile;
import java.util.HashSet;
import java.util.Set;

/** {@code holds.json}; docs/state.md describes it. */
final class HoldsFormat implements StateFile.Format<Holds> {
  @Override
  public String fileName() {
    return "holds.json";
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public Holds empty() {
    return Holds.NONE;
  }

  @Override
  public String ifLost() {
    return "Only the chips that ManuallySeparateNPU and the recover labels name stay out of use.";
  }

  @Override
  public void encode(Holds holds, JsonObject into) {
    into.add("separated", encode(holds.separated().chips()));
    into.add("listed", encode(holds.separated().shown()));
    into.add("failed", encode(holds.chips().chips()));
    into.add("labelled", encode(holds.chips().shown()));
    into.add("linkFailed", encode(holds.links().chips()));
    into.add("linkLabelled", encode(holds.links().shown()));
    into.addProperty("paused", holds.paused());
  }

  static JsonArray encode(Set<PhysicalId> chips) {
    JsonArray json = new JsonArray();
    chips.stream().sorted().forEach(chip -> json.add(chip.value()));
    return json;
  }

  @Override
  public Holds decode(JsonObject json) {
    return new Holds(
        new Holds.Held(chips(json, "separated"), chips(json, "listed")),
        new Holds.Held(chips(json, "failed"), chips(json, "labelled")),
        new Holds.Held(chips(json, "linkFailed"), chips(json, "linkLabelled")),
        field(json, "paused").getAsBoolean());
  }

  static Set<PhysicalId> chips(JsonObject json, String name) {
    Set<PhysicalId> chips = new HashSet<>();
    field(json, name).getAsJsonArray().forEach(chip -> chips.add(new PhysicalId(chip.getAsInt())));
    return chips;
  }
}
