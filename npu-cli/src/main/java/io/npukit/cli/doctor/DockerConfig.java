package io.npukit.cli.doctor;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Reads Docker's {@code daemon.json}. */
final class DockerConfig {
  private static final String FILE = "/etc/docker/daemon.json";

  /** What needs no entry: no name at all, runc, or a shim such as {@code io.containerd.runc.v2}. */
  private static final Pattern BUILT_IN = Pattern.compile("(runc|[\\w-]+(\\.[\\w-]+)+)?");

  private final Path file;

  private DockerConfig(Path file) {
    this.file = file;
  }

  /** Returns nothing if the file is absent. */
  static Optional<Engine> read(Patient patient) throws IOException {
    Path file = patient.host(FILE);
    Optional<JsonObject> root = HostFiles.json(file);
    return root.isEmpty()
        ? Optional.empty()
        : Optional.of(new DockerConfig(file).engine(root.get()));
  }

  private Engine engine(JsonObject root) throws IOException {
    Map<String, String> runtimes = new TreeMap<>();
    JsonObject all = object(member(root, "runtimes").orElseGet(JsonObject::new));
    for (Map.Entry<String, JsonElement> runtime : all.entrySet()) {
      text(object(runtime.getValue()), "path")
          .ifPresent(path -> runtimes.put(runtime.getKey(), path));
    }
    String byDefault = text(root, "default-runtime").orElse("");
    if (!all.has(byDefault) && !BUILT_IN.matcher(byDefault).matches()) {
      throw new IOException(
          file + " sets a default-runtime that is not exactly the name of one of its runtimes");
    }
    return Engine.of(
        "Docker",
        file,
        runtimes,
        byDefault.isEmpty() ? "runc" : byDefault,
        Engine.Cdi.UNSUPPORTED,
        List.of());
  }

  private JsonObject object(JsonElement value) throws IOException {
    if (value instanceof JsonObject object) {
      return object;
    }
    throw new IOException(file + " does not give its runtimes as an object of objects");
  }

  private Optional<String> text(JsonObject object, String key) throws IOException {
    Optional<JsonElement> value = member(object, key);
    if (value.isPresent() && !(value.get() instanceof JsonPrimitive text && text.isString())) {
      throw new IOException(file + " sets " + key + " to something other than a string");
    }
    return value.map(JsonElement::getAsString);
  }

  /** As in Go, a key's letter case does not matter, the last one wins, and null sets nothing. */
  private static Optional<JsonElement> member(JsonObject object, String key) {
    return object.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(key) && !entry.getValue().isJsonNull())
        .map(Map.Entry::getValue)
        .reduce((earlier, later) -> later);
  }
}
