package io.npukit.node;

import static io.npukit.node.store.StateFile.field;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.store.StateFile;
import java.util.HashSet;
import java.util.Set;

/** {@code holds.json}; docs/volcano.md describes it. */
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
    into.add("separated", encode(holds.separated()));
    into.add("failed", encode(holds.chips().failed()));
    into.add("labelled", encode(holds.chips().shown()));
    into.add("linkFailed", encode(holds.links().failed()));
    into.add("linkLabelled", encode(holds.links().shown()));
  }

  private static JsonArray encode(Set<PhysicalId> chips) {
    JsonArray json = new JsonArray();
    chips.stream().sorted().forEach(chip -> json.add(chip.value()));
    return json;
  }

  @Override
  public Holds decode(JsonObject json) {
    return new Holds(
        chips(json, "separated"),
        new Holds.Recovery(chips(json, "failed"), chips(json, "labelled")),
        new Holds.Recovery(chips(json, "linkFailed"), chips(json, "linkLabelled")));
  }

  private static Set<PhysicalId> chips(JsonObject json, String name) {
    Set<PhysicalId> chips = new HashSet<>();
    field(json, name).getAsJsonArray().forEach(chip -> chips.add(new PhysicalId(chip.getAsInt())));
    return chips;
  }
}
