package io.npukit.operator.agent.facts;

import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A file of {@code key=value} lines, such as os-release. Keys are matched without case. */
public final class InfoFile {
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private InfoFile(String text) {
    for (String line : text.lines().toList()) {
      int sign = line.indexOf('=');
      if (sign > 0) {
        String value = line.substring(sign + 1).strip();
        values.put(line.substring(0, sign).strip(), value.replaceFirst("^([\"'])(.*)\\1$", "$2"));
      }
    }
  }

  /** Reads the first of the files that exists. If none does, every value is empty. */
  public static InfoFile read(HostTree files, String... hostPaths) throws IOException {
    for (String hostPath : hostPaths) {
      Optional<String> text = files.text(hostPath);
      if (text.isPresent()) {
        return new InfoFile(text.get());
      }
    }
    return new InfoFile("");
  }

  /** Returns a value without its quotes; empty if the key is absent. */
  public String get(String key) {
    return values.getOrDefault(key, "");
  }
}
