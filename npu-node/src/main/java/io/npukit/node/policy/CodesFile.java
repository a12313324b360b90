package io.npukit.node.policy;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the vendor's {@code faultCode.json}. */
final class CodesFile {
  private static final List<FaultLevel> CHIP_LEVELS =
      Stream.of(FaultLevel.values())
          .filter(level -> level != FaultLevel.NONE && level != FaultLevel.MANUALLY_SEPARATE)
          .toList();
  private static final List<FaultLevel> NETWORK_LEVELS =
      List.of(
          FaultLevel.HARMLESS, FaultLevel.DEGRADED, FaultLevel.PRE_SEPARATE, FaultLevel.SEPARATE);

  private CodesFile() {}

  static Map<FaultCode, FaultLevel> parse(String text) {
    List<String> keys =
        Stream.concat(
                CHIP_LEVELS.stream().map(CodesFile::chipKey),
                NETWORK_LEVELS.stream().map(CodesFile::networkKey))
            .toList();
    Item root = Item.root(text).withKeys(keys);
    Map<FaultCode, FaultLevel> levels = new HashMap<>();
    for (FaultLevel level : CHIP_LEVELS) {
      for (FaultCode code : root.get(chipKey(level)).codes()) {
        // No restart brings a link back.
        boolean futile = code.equals(FaultPolicy.LINK_DOWN) && !NETWORK_LEVELS.contains(level);
        levels.merge(code, futile ? FaultLevel.HARMLESS : level, CodesFile::worse);
      }
    }
    for (FaultLevel level : NETWORK_LEVELS) {
      if (root.get(networkKey(level)).codes().contains(FaultPolicy.LINK_DOWN)) {
        levels.merge(FaultPolicy.LINK_DOWN, level, CodesFile::worse);
      }
    }
    return levels;
  }

  private static String chipKey(FaultLevel level) {
    return level.vendorName() + "Codes";
  }

  private static String networkKey(FaultLevel level) {
    return level.vendorName() + "NetworkCodes";
  }

  private static FaultLevel worse(FaultLevel one, FaultLevel other) {
    return one.compareTo(other) >= 0 ? one : other;
  }
}
