package io.npukit.node;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.node.store.StateFile;
import io.npukit.node.vnpu.Slice;
import java.util.List;
import java.util.Optional;

/**
 * The state folder, in memory. What is loaded has at times been through the files' real formats.
 */
final class ModelDisk {
  private Optional<NodeState> written = Optional.empty();

  void write(NodeState state) {
    written = Optional.of(state);
  }

  boolean has(NodeState state) {
    return written.filter(state::remembersTheSameAs).isPresent();
  }

  List<Slice> slices() {
    return written.map(state -> state.slices().all()).orElse(List.of());
  }

  Stored load(boolean throughFormats) {
    Stored stored = written.map(NodeState::stored).orElse(Stored.NOTHING);
    if (!throughFormats) {
      return stored;
    }
    return new Stored(
        through(new LedgerFormat(), stored.ledger()),
        through(new HoldsFormat(), stored.holds()),
        through(new HistoriesFormat(), stored.histories()),
        through(new ResetsFormat(), stored.resets()),
        through(new SlicesFormat(), stored.slices()));
  }

  private static <T> T through(StateFile.Format<T> format, T value) {
    if (value.equals(format.empty())) {
      return value;
    }
    JsonObject json = new JsonObject();
    format.encode(value, json);
    return format.decode(JsonParser.parseString(json.toString()).getAsJsonObject());
  }
}
