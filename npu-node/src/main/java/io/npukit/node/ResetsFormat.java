package io.npukit.node;

import static io.npukit.node.store.StateFile.field;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.reset.Attempts;
import io.npukit.node.reset.Resets;
import io.npukit.node.reset.Run;
import io.npukit.node.store.StateFile;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** {@code resets.json}; docs/state.md describes it. */
final class ResetsFormat implements StateFile.Format<Resets> {
  @Override
  public String fileName() {
    return "resets.json";
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public Resets empty() {
    return Resets.NONE;
  }

  @Override
  public String ifLost() {
    return "Each chip gets all its attempts at a reset again.";
  }

  @Override
  public void encode(Resets resets, JsonObject into) {
    JsonObject chips = new JsonObject();
    new TreeMap<>(resets.attempts())
        .forEach((chip, attempts) -> chips.add(Integer.toString(chip.value()), encode(attempts)));
    into.add("chips", chips);
    if (resets.run().isPresent()) {
      JsonObject running = new JsonObject();
      running.addProperty("cause", resets.run().get().cause().value());
      running.add("group", HoldsFormat.encode(resets.run().get().group()));
      into.add("running", running);
    }
  }

  private static JsonObject encode(Attempts attempts) {
    JsonArray times = new JsonArray();
    attempts.times().forEach(time -> times.add(time.toString()));
    JsonObject json = new JsonObject();
    json.add("attempts", times);
    json.addProperty("givenUp", attempts.givenUp());
    return json;
  }

  @Override
  public Resets decode(JsonObject json) {
    Map<PhysicalId, Attempts> attempts = new HashMap<>();
    field(json, "chips")
        .getAsJsonObject()
        .asMap()
        .forEach(
            (chip, entry) ->
                attempts.put(
                    new PhysicalId(Integer.parseInt(chip)), attempts(entry.getAsJsonObject())));
    Optional<Run> run =
        Optional.ofNullable(json.getAsJsonObject("running"))
            .map(
                running ->
                    new Run(
                        new PhysicalId(field(running, "cause").getAsInt()),
                        HoldsFormat.chips(running, "group"),
                        Run.Phase.BOOTING,
                        Instant.EPOCH));
    return new Resets(run, attempts, Map.of(), Instant.EPOCH);
  }

  private static Attempts attempts(JsonObject json) {
    return new Attempts(
        field(json, "attempts").getAsJsonArray().asList().stream()
            .map(JsonElement::getAsString)
            .map(Instant::parse)
            .toList(),
        field(json, "givenUp").getAsBoolean());
  }
}
