package io.npukit.operator.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;

/** Reads containerd's configuration file and those that it imports. */
final class ConfigFiles {
  /** Far more than any real file has. A MiB of values takes the parser many seconds. */
  static final int LONGEST = 128 << 10;

  private static final int MOST_IMPORTS = 32;

  private ConfigFiles() {}

  /** Returns the files in the order in which a later one wins; none if the main one is absent. */
  static List<TomlText> read(HostTree files, String main) throws IOException {
    Map<Path, TomlText> found = new LinkedHashMap<>();
    Deque<String> pending = new ArrayDeque<>(List.of(main));
    while (!pending.isEmpty()) {
      String path = pending.remove();
      // The output of `containerd config dump` imports itself.
      Optional<byte[]> bytes =
          found.containsKey(files.resolve(path)) ? Optional.empty() : files.read(path, LONGEST);
      if (bytes.isPresent()) {
        if (found.size() > MOST_IMPORTS) {
          throw new Obstacle(
              "ConfigUnreadable", main + " imports more than " + MOST_IMPORTS + " files.");
        }
        TomlText file = TomlText.parse(path, decode(path, bytes.get()));
        found.put(files.resolve(path), file);
        for (String pattern : file.root().texts("imports")) {
          pending.addAll(matches(files, path, pattern));
        }
      }
    }
    return List.copyOf(found.values());
  }

  /** Bytes that are not UTF-8 would be lost in an edit. */
  private static String decode(String path, byte[] bytes) throws Obstacle {
    String text = new String(bytes, UTF_8);
    if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
      throw new Obstacle("ConfigUnreadable", path + " is not text in UTF-8. Save it as that.");
    }
    return text;
  }

  /** A relative pattern starts at the importing file's folder. */
  private static List<String> matches(HostTree files, String importer, String pattern)
      throws IOException {
    try {
      List<String> found = List.of("");
      for (Path part : Path.of(importer).resolveSibling(pattern).normalize()) {
        PathMatcher glob = FileSystems.getDefault().getPathMatcher("glob:" + part);
        List<String> next = new ArrayList<>();
        for (String folder : found) {
          files.list(folder + "/").stream()
              .filter(name -> glob.matches(Path.of(name)))
              .forEach(name -> next.add(folder + "/" + name));
        }
        found = next;
      }
      return found;
    } catch (InvalidPathException | PatternSyntaxException e) {
      throw new Obstacle(
          "ConfigUnreadable", importer + " has an import that is no file's name or pattern.");
    }
  }
}
