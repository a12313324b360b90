package io.npukit.node;

import static io.npukit.node.store.StateFile.field;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.PodName;
import io.npukit.node.store.StateFile;
import io.npukit.node.vnpu.Slice;
import java.util.List;
import java.util.OptionalInt;

/** {@code vnpus.json}; docs/state.md describes it. */
final class SlicesFormat implements StateFile.Format<List<Slice>> {
  @Override
  public String fileName() {
    return "vnpus.json";
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public List<Slice> empty() {
    return List.of();
  }

  @Override
  public String ifLost() {
    return "The vNPUs that live pods name become ours again. Destroy any others with npu-smi.";
  }

  @Override
  public void encode(List<Slice> slices, JsonObject into) {
    JsonArray all = new JsonArray();
    for (Slice slice : slices) {
      JsonObject json = new JsonObject();
      json.addProperty("id", slice.id().value());
      json.addProperty("chip", slice.chip().value());
      json.addProperty("template", slice.template());
      slice.group().ifPresent(group -> json.addProperty("group", group));
      json.addProperty("podUid", slice.podUid());
      json.addProperty("namespace", slice.pod().namespace());
      json.addProperty("pod", slice.pod().name());
      json.addProperty("made", slice.made());
      all.add(json);
    }
    into.add("vnpus", all);
  }

  @Override
  public List<Slice> decode(JsonObject json) {
    return field(json, "vnpus").getAsJsonArray().asList().stream()
        .map(JsonElement::getAsJsonObject)
        .map(SlicesFormat::slice)
        .toList();
  }

  private static Slice slice(JsonObject json) {
    return new Slice(
        new VnpuId(field(json, "id").getAsInt()),
        new PhysicalId(field(json, "chip").getAsInt()),
        field(json, "template").getAsString(),
        json.has("group") ? OptionalInt.of(field(json, "group").getAsInt()) : OptionalInt.empty(),
        field(json, "podUid").getAsString(),
        new PodName(field(json, "namespace").getAsString(), field(json, "pod").getAsString()),
        field(json, "made").getAsBoolean());
  }
}
