package io.npukit.dcmi;

import io.npukit.dcmi.Layouts.MultiUtilizationInfo;
import io.npukit.dcmi.Telemetry.Unit;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** DCMI's sensors and load figures. As in {@link Binding}, each runs on a thread of the gate. */
final class SensorBinding {
  private static final int COLDEST = -275;
  private static final int AI_CORE_NOW = 7;
  private static final int HBM_RATE = 6;

  private final Symbols symbols;

  SensorBinding(Symbols symbols) {
    this.symbols = symbols;
  }

  Reading<Integer> celsius(ChipAddress chip) {
    return number(Probe.TEMPERATURE, chip)
        .flatMap(degrees -> Probe.TEMPERATURE.valueIf(degrees >= COLDEST, degrees));
  }

  Reading<Double> chipWatts(ChipAddress chip) {
    return number(Probe.CHIP_POWER, chip).flatMap(tenths -> watts(Probe.CHIP_POWER, tenths));
  }

  Reading<Double> cardWatts(ChipAddress chip) {
    Probe probe = Probe.CARD_POWER;
    Output tenths = new Output(Integer.BYTES);
    return symbols
        .call(probe.function(), probe.on(chip), chip.card().value(), tenths.array())
        .flatMap(done -> watts(probe, tenths.i32(0)));
  }

  Reading<Double> volts(ChipAddress chip) {
    return number(Probe.VOLTAGE, chip)
        .flatMap(hundredths -> Probe.VOLTAGE.valueIf(isMeasured(hundredths), hundredths / 100.0));
  }

  Reading<Integer> aiCoreMegahertz(ChipAddress chip) {
    return number(Probe.FREQUENCY, chip, AI_CORE_NOW)
        .flatMap(megahertz -> Probe.FREQUENCY.valueIf(isMeasured(megahertz), megahertz));
  }

  /** Makes no call that the chip is known to lack. */
  Map<Unit, Reading<Integer>> utilization(ChipAddress chip, Predicate<Probe> lacks) {
    Reading<Output> all =
        lacks.test(Probe.ALL_RATES)
            ? Probe.ALL_RATES.unsupported()
            : new Output(MultiUtilizationInfo.BYTES).fill(symbols, Probe.ALL_RATES, chip);
    if (!(all instanceof Reading.Unsupported)) {
      return perUnit(
          unit -> all.flatMap(rates -> percent(Probe.ALL_RATES, rates.i32(offsetOf(unit)))));
    }
    return perUnit(
        unit -> {
          Probe probe = Probe.rateOf(unit);
          return lacks.test(probe) ? probe.unsupported() : rate(probe, chip, kindOf(unit));
        });
  }

  Reading<Integer> hbmUtilization(ChipAddress chip) {
    return rate(Probe.HBM_RATE, chip, HBM_RATE);
  }

  static Map<Unit, Reading<Integer>> perUnit(Function<Unit, Reading<Integer>> rate) {
    Map<Unit, Reading<Integer>> rates = new EnumMap<>(Unit.class);
    for (Unit unit : Unit.values()) {
      rates.put(unit, rate.apply(unit));
    }
    return Collections.unmodifiableMap(rates);
  }

  static boolean isPercent(int number) {
    return number >= 0 && number <= 100;
  }

  private Reading<Integer> rate(Probe probe, ChipAddress chip, int kind) {
    return number(probe, chip, kind).flatMap(rate -> percent(probe, rate));
  }

  private Reading<Integer> number(Probe probe, ChipAddress chip, int... inputs) {
    return new Output(Integer.BYTES).fill(symbols, probe, chip, inputs).map(out -> out.i32(0));
  }

  private static Reading<Integer> percent(Probe probe, int number) {
    return probe.valueIf(isPercent(number), number);
  }

  private static Reading<Double> watts(Probe probe, int tenths) {
    return probe.valueIf(tenths >= 0, tenths / 10.0);
  }

  /** The driver says "no value" with 0x7FFFFFFF or more. */
  private static boolean isMeasured(int unsigned) {
    return unsigned >= 0 && unsigned < Integer.MAX_VALUE;
  }

  private static int kindOf(Unit unit) {
    return switch (unit) {
      case AI_CORE -> 2;
      case VECTOR -> 12;
      case OVERALL -> 13;
      case CUBE -> 14;
    };
  }

  private static int offsetOf(Unit unit) {
    return switch (unit) {
      case AI_CORE -> MultiUtilizationInfo.AICORE_UTIL;
      case VECTOR -> MultiUtilizationInfo.AIV_UTIL;
      case OVERALL -> MultiUtilizationInfo.NPU_UTIL;
      case CUBE -> MultiUtilizationInfo.AIC_UTIL;
    };
  }
}
