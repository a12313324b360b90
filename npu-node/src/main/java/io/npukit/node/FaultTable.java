package io.npukit.node;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.npukit.dcmi.FaultCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The level of each known fault code. */
record FaultTable(Map<FaultCode, FaultLevel> levels) {
  private static final String RESOURCE = "fault-levels.txt";

  FaultTable {
    levels = Map.copyOf(levels);
  }

  static FaultTable builtIn() {
    try (InputStream in = requireNonNull(FaultTable.class.getResourceAsStream(RESOURCE))) {
      return parse(new String(in.readAllBytes(), US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + RESOURCE + " from npukit's own jar", e);
    }
  }

  private static FaultTable parse(String text) {
    Map<FaultCode, FaultLevel> levels = new HashMap<>();
    for (String line : text.lines().toList()) {
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      String[] words = line.split(" ", -1);
      FaultLevel level = FaultLevel.valueOf(words[0]);
      for (int i = 1; i < words.length; i++) {
        if (levels.put(FaultCode.parse(words[i]), level) != null) {
          throw new IllegalStateException(RESOURCE + " lists " + words[i] + " twice");
        }
      }
    }
    return new FaultTable(levels);
  }

  Optional<FaultLevel> levelOf(FaultCode code) {
    return Optional.ofNullable(levels.get(code));
  }
}
