package io.npukit.node.policy;

import com.google.gson.JsonElement;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** A JSON file of an admin's, read by the rules of the fault policy's files. Not thread-safe. */
public final class AdminFile {
  private final WatchedFile file;

  /** Names the file, and opens nothing yet. */
  public AdminFile(Path path) {
    this.file = new WatchedFile(path);
  }

  /**
   * Returns its present content, or nothing if there is no such file.
   *
   * @throws PolicyException if it is unreadable, over 64 KiB, nested over 8 deep or no JSON
   */
  public Optional<JsonElement> read() {
    return file.read(Instant.now()).map(JsonText::parse);
  }
}
