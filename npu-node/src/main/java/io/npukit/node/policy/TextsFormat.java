package io.npukit.node.policy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.node.store.StateFile;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;

/** The last good text of each source, in {@code policy.json}. */
final class TextsFormat implements StateFile.Format<Map<Source, String>> {
  @Override
  public String fileName() {
    return "policy.json";
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public Map<Source, String> empty() {
    return Map.of();
  }

  @Override
  public String ifLost() {
    return "The ConfigMap's fault policy does not apply until it has been read again.";
  }

  @Override
  public void encode(Map<Source, String> texts, JsonObject into) {
    new TreeMap<>(texts).forEach((source, text) -> into.addProperty(source.storedAs(), text));
  }

  @Override
  public Map<Source, String> decode(JsonObject json) {
    Map<Source, String> texts = new EnumMap<>(Source.class);
    for (Source source : Source.values()) {
      JsonElement text = json.get(source.storedAs());
      if (text != null) {
        source.check(text.getAsString());
        texts.put(source, text.getAsString());
      }
    }
    return Map.copyOf(texts);
  }
}
