package io.npukit.benchmarks.scale;

import static io.npukit.benchmarks.support.Table.format;

import com.google.gson.Gson;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * A fault policy of made-up codes, some of which are active on every chip. Only the policy says
 * that those are harmless, so a plugin that has not read it offers no chip.
 */
record ManyFaultCodes(int factor) implements LoadOn910 {
  // The first two are about the vendor's numbers. A driver reports at most 128 codes for a chip.
  private static final int USUAL_CODES = 350;
  private static final int USUAL_RULES = 40;
  private static final int USUALLY_ACTIVE = 12;

  private static final long FIRST_HARMLESS = 0x9000_0000L;
  private static final long GRAVE = 0x9100_0000L;
  private static final int CRITICAL = 3;

  @Override
  public String size() {
    return format("%,d fault codes", USUAL_CODES * factor);
  }

  @Override
  public String operation() {
    return "fault and recovery";
  }

  @Override
  public List<String> prepare(Surroundings node) throws IOException {
    Path folder = Files.createDirectories(node.root().resolve("usr/local"));
    write(
        folder.resolve("faultCode.json"),
        Map.of(
            "NotHandleFaultCodes", harmless(USUAL_CODES * factor - 1),
            "SeparateNPUCodes", List.of(format("%08X", GRAVE))));
    write(
        folder.resolve("faultCustomization.json"),
        Map.of(
            "FaultFrequency",
            harmless(USUAL_RULES * factor).stream().map(ManyFaultCodes::ruleFor).toList()));
    for (int chip = 0; chip < CHIPS; chip++) {
      for (int code = 0; code < USUALLY_ACTIVE * factor; code++) {
        node.driver().raiseQuietly(chip, FIRST_HARMLESS + code, CRITICAL);
      }
    }
    return List.of();
  }

  @Override
  public void operate(Surroundings node, PluginProcess plugin, int turn) {
    node.driver().raise(turn % CHIPS, GRAVE);
    node.kubelet().awaitAllocatable(RESOURCE, CHIPS - 1);
    node.driver().recover(turn % CHIPS, GRAVE);
    awaitServed(node.kubelet());
  }

  private static List<String> harmless(int count) {
    return LongStream.range(0, count).mapToObj(i -> format("%08X", FIRST_HARMLESS + i)).toList();
  }

  private static Map<String, Object> ruleFor(String code) {
    return Map.of(
        "EventId", List.of(code), "TimeWindow", 86_400, "Times", 2, "FaultHandling", "SeparateNPU");
  }

  private static void write(Path file, Map<String, ?> json) throws IOException {
    Files.writeString(file, new Gson().toJson(json));
  }
}
