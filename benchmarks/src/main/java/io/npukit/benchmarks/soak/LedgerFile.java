package io.npukit.benchmarks.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.allocator.ChipSet;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** The plugin's ledger on disk, read and damaged from outside. */
record LedgerFile(Path path) {
  /** Returns the chips of each pod's UID. */
  static Map<String, ChipSet> parse(byte[] content) {
    JsonObject ledger = JsonParser.parseString(new String(content, UTF_8)).getAsJsonObject();
    Map<String, ChipSet> pods = new HashMap<>();
    for (JsonElement each : ledger.getAsJsonArray("grants")) {
      JsonObject grant = each.getAsJsonObject();
      String uid = grant.has("podUid") ? grant.get("podUid").getAsString() : "";
      for (JsonElement chip : grant.getAsJsonObject("chips").asMap().values()) {
        pods.merge(uid, ChipSet.of(chip.getAsInt()), ChipSet::union);
      }
    }
    return pods;
  }

  /** Returns its content, or that of an empty ledger if there is no file. */
  byte[] read() throws IOException {
    try {
      return Files.readAllBytes(path);
    } catch (NoSuchFileException e) {
      return "{\"version\":1,\"grants\":[]}".getBytes(UTF_8);
    }
  }

  /** Cuts it short or fills it with noise, and returns what it then holds. */
  byte[] damage(Random random) throws IOException {
    byte[] whole = read();
    byte[] remains = Arrays.copyOf(whole, random.nextInt(Math.max(1, whole.length - 1)));
    if (random.nextBoolean()) {
      random.nextBytes(remains);
    }
    Files.write(path, remains);
    return remains;
  }

  /**
   * Deletes a copy that was set aside with just this content, and returns whether there was one.
   */
  boolean takeSetAside(byte[] content) throws IOException {
    String glob = path.getFileName() + ".unreadable-*";
    try (DirectoryStream<Path> copies = Files.newDirectoryStream(path.resolveSibling("."), glob)) {
      for (Path copy : copies) {
        if (Arrays.equals(Files.readAllBytes(copy), content)) {
          Files.delete(copy);
          return true;
        }
      }
    }
    return false;
  }
}
