package io.npukit.operator.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Names;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** The folder in which work on the runtime outlasts the agent. Only root may look into it. */
record Records(HostTree files) {
  static final String FOLDER = Names.AGENT_FOLDER + "/runtime";
  static final int FORMAT = 1;

  <T extends Record> Optional<T> read(String path, Class<T> type) throws IOException {
    Optional<String> text = files.text(path);
    try {
      Optional<JsonObject> json = text.map(it -> JsonParser.parseString(it).getAsJsonObject());
      if (json.isPresent()
          && !KubeJson.text(json.get(), "format").equals(Integer.toString(FORMAT))) {
        throw unreadable(path);
      }
      return json.map(object -> Codec.read(object, type));
    } catch (JsonParseException | IllegalStateException | IllegalArgumentException e) {
      throw unreadable(path);
    }
  }

  void write(String path, Record value) throws IOException {
    JsonObject json = Codec.write(value);
    json.addProperty("format", FORMAT);
    write(path, (json + "\n").getBytes(UTF_8));
  }

  void write(String path, byte[] content) throws IOException {
    Files.setPosixFilePermissions(
        files.makeFolder(FOLDER), PosixFilePermissions.fromString("rwx------"));
    files.write(path, content);
  }

  private static Obstacle unreadable(String path) {
    return new Obstacle(
        "JournalUnreadable",
        path + " is damaged, or from a newer release. Check containerd, then delete it.");
  }
}
