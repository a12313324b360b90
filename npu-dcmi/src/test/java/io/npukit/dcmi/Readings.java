package io.npukit.dcmi;

import io.npukit.dcmi.Telemetry.Unit;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** All the telemetry of one chip, under short names. */
final class Readings {
  static final Duration WINDOW = Duration.ofMillis(1);

  /** The names of the readings that every product has. */
  static final String UNIVERSAL = "model die serial health faults celsius volts megahertz aiCore";

  private Readings() {}

  static Map<String, Reading<?>> of(Telemetry telemetry, ChipAddress chip) {
    Map<String, Reading<?>> all = new TreeMap<>();
    all.put("model", telemetry.model(chip));
    all.put("die", telemetry.dieId(chip));
    all.put("serial", telemetry.serialNumber(chip));
    all.put("mainboard", telemetry.mainboardId(chip));
    all.put("health", telemetry.health(chip));
    all.put("faults", telemetry.faultCodes(chip));
    all.put("network", telemetry.networkHealthy(chip));
    all.put("celsius", telemetry.celsius(chip));
    all.put("watts", telemetry.watts(chip));
    all.put("volts", telemetry.volts(chip));
    all.put("megahertz", telemetry.aiCoreMegahertz(chip));
    Map<Unit, Reading<Integer>> rates = telemetry.utilization(chip);
    all.put("aiCore", rates.get(Unit.AI_CORE));
    all.put("vector", rates.get(Unit.VECTOR));
    all.put("overall", rates.get(Unit.OVERALL));
    all.put("cube", rates.get(Unit.CUBE));
    all.put("hbmRate", telemetry.hbmUtilization(chip));
    all.put("ddr", telemetry.ddr(chip));
    all.put("hbm", telemetry.hbm(chip));
    all.put("ecc", telemetry.hbmEcc(chip));
    all.put("processes", telemetry.processes(chip));
    all.put("hccs", telemetry.hccsCounters(chip));
    all.put("hccsRates", telemetry.hccsBandwidth(chip, WINDOW));
    all.put("pcie", telemetry.pcieBandwidth(chip, WINDOW));
    all.put("sio", telemetry.sioErrors(chip));
    return all;
  }

  /** Returns the values, and fails if a reading is neither a value nor unsupported. */
  static Map<String, Object> supported(Telemetry telemetry, ChipAddress chip) {
    Map<String, Object> values = new TreeMap<>();
    of(telemetry, chip)
        .forEach(
            (name, reading) -> {
              if (!(reading instanceof Reading.Unsupported)) {
                values.put(name, Rig.value(reading));
              }
            });
    return values;
  }
}
