package io.npukit.volcano;

import io.npukit.volcano.ChipFault.Code;
import io.npukit.volcano.ChipFault.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The JSON inside the device list's {@code -Fault} key. */
final class FaultList {
  private static final Source SOURCE =
      new Source("the -Fault list", Source.CONFIG_MAP_LIMIT, Source.RESTART_PLUGIN);

  private FaultList() {}

  static String write(DeviceType type, List<ChipFault> faults) {
    return GoJson.array(faults, fault -> write(type, fault));
  }

  private static String write(DeviceType type, ChipFault fault) {
    Map<String, Code> codes = new LinkedHashMap<>();
    fault.codes().forEach(code -> codes.putIfAbsent(code.code(), code));
    return new GoJson()
        .text("fault_type", faultType(fault.kind()))
        .text("npu_name", type.chipName(fault.chip()))
        .text("large_model_fault_level", fault.level())
        .text("fault_level", fault.level())
        .text("fault_handling", fault.level())
        .text("fault_code", String.join(",", codes.keySet()))
        .json("fault_time_and_level_map", GoJson.map(codes, FaultList::write))
        .toString();
  }

  private static String write(Code code) {
    return new GoJson()
        .number("fault_time", code.timeMillis())
        .text("fault_level", code.level())
        .toString();
  }

  /** Skips entries of a kind that we do not know. */
  static List<ChipFault> read(DeviceType type, String json) throws FormatException {
    if (json.isBlank()) {
      return List.of();
    }
    List<ChipFault> faults = new ArrayList<>();
    for (JsonValue entry : JsonValue.parse(SOURCE, json).items()) {
      String faultType = entry.field("fault_type").text();
      for (Kind kind : Kind.values()) {
        if (faultType(kind).equals(faultType)) {
          int chip = type.chipBehind(SOURCE, entry.field("npu_name").text());
          String level = entry.textOrEmpty("fault_level");
          faults.add(new ChipFault(chip, kind, level, codes(entry, level)));
        }
      }
    }
    return faults;
  }

  private static List<Code> codes(JsonValue entry, String level) throws FormatException {
    Map<String, JsonValue> details = entry.members("fault_time_and_level_map");
    Set<String> names = new LinkedHashSet<>(List.of(entry.textOrEmpty("fault_code").split(",")));
    names.addAll(details.keySet());
    names.remove("");
    List<Code> codes = new ArrayList<>();
    for (String name : names) {
      JsonValue detail = details.get(name);
      codes.add(detail == null ? new Code(name, 0, level) : code(name, detail));
    }
    return codes;
  }

  private static Code code(String name, JsonValue detail) throws FormatException {
    Optional<JsonValue> time = detail.optional("fault_time");
    long millis = time.isPresent() ? time.get().number(Long.MIN_VALUE, Long.MAX_VALUE) : 0;
    return new Code(name, millis, detail.textOrEmpty("fault_level"));
  }

  private static String faultType(Kind kind) {
    return switch (kind) {
      case CARD -> "CardUnhealthy";
      case NETWORK -> "CardNetworkUnhealthy";
    };
  }
}
