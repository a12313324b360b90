package io.npukit.dcmi;

import static io.npukit.dcmi.Family.ASCEND_310;
import static io.npukit.dcmi.Family.ASCEND_310B;
import static io.npukit.dcmi.Family.ASCEND_310P;
import static io.npukit.dcmi.Family.ASCEND_910;
import static io.npukit.dcmi.Family.ASCEND_A2;
import static io.npukit.dcmi.Family.ASCEND_A3;

import java.util.Set;

/** A kind of telemetry query: the C function that it tries first, and the families that have it. */
enum Probe {
  INTERFACE_VERSION("dcmi_get_dcmi_version"),
  DRIVER_VERSION("dcmi_get_driver_version"),
  MODEL("dcmi_get_device_chip_info_v2"),
  DIE_ID("dcmi_get_device_die_v2"),
  SERIAL_NUMBER("dcmi_get_card_elabel_v2"),
  MAINBOARD_ID("dcmi_get_mainboard_id", ASCEND_A2, ASCEND_A3),
  HEALTH(Binding.HEALTH),
  FAULT_CODES(Binding.FAULT_CODES),
  NETWORK_HEALTH(Binding.NETWORK_HEALTH, ASCEND_910, ASCEND_A2, ASCEND_A3),
  TEMPERATURE("dcmi_get_device_temperature"),
  CHIP_POWER(
      "dcmi_get_device_power_info", ASCEND_310, ASCEND_310B, ASCEND_910, ASCEND_A2, ASCEND_A3),
  CARD_POWER("dcmi_mcu_get_power_info", ASCEND_310P),
  VOLTAGE("dcmi_get_device_voltage"),
  FREQUENCY("dcmi_get_device_frequency"),
  ALL_RATES("dcmi_get_device_multi_utilization_rate", ASCEND_A2, ASCEND_A3),
  AI_CORE_RATE(Probe.RATE),
  VECTOR_RATE(Probe.RATE, ASCEND_310, ASCEND_310B, ASCEND_310P, ASCEND_A2, ASCEND_A3),
  OVERALL_RATE(Probe.RATE, ASCEND_A2, ASCEND_A3),
  CUBE_RATE(Probe.RATE, ASCEND_A2, ASCEND_A3),
  HBM_RATE(Probe.RATE, ASCEND_910, ASCEND_A2, ASCEND_A3),
  DDR("dcmi_get_device_memory_info_v3", ASCEND_310, ASCEND_310B, ASCEND_310P, ASCEND_910),
  HBM(Binding.HBM, ASCEND_910, ASCEND_A2, ASCEND_A3),
  HBM_ECC("dcmi_get_device_ecc_info", ASCEND_910, ASCEND_A2, ASCEND_A3),
  PROCESSES(Binding.PROCESSES),
  VNPU_USAGE(Binding.DEVICE_INFO, ASCEND_310P),
  HCCS_COUNTERS(Binding.DEVICE_INFO, ASCEND_A2, ASCEND_A3),
  HCCS_BANDWIDTH("dcmi_get_hccs_link_bandwidth_info", ASCEND_A2, ASCEND_A3),
  PCIE_BANDWIDTH("dcmi_get_pcie_link_bandwidth_info", ASCEND_A2),
  SIO_ERRORS(Binding.DEVICE_INFO, ASCEND_A3);

  private static final String RATE = "dcmi_get_device_utilization_rate";
  private static final Set<Integer> A2_BOARDS_WITHOUT_ROCE = Set.of(0x28, 0x29, 0x69);

  private final String function;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<Family> families;

  /** Naming no family means all of them. */
  Probe(String function, Family... families) {
    this.function = function;
    this.families = Set.of(families.length == 0 ? Family.values() : families);
  }

  static Probe rateOf(Telemetry.Unit unit) {
    return switch (unit) {
      case AI_CORE -> AI_CORE_RATE;
      case VECTOR -> VECTOR_RATE;
      case OVERALL -> OVERALL_RATE;
      case CUBE -> CUBE_RATE;
    };
  }

  String function() {
    return function;
  }

  /** False for a chip of an unknown family, about which only the driver can tell. */
  boolean isMissingFrom(Chip chip) {
    Family family = chip.family().orElse(null);
    if (this == NETWORK_HEALTH && family == ASCEND_A2 && chip.boardId().isPresent()) {
      return A2_BOARDS_WITHOUT_ROCE.contains(chip.boardId().getAsInt());
    }
    return family != null && !families.contains(family);
  }

  /** Names this kind of query on one chip, so that what is learned about it affects no other. */
  String on(Object chip) {
    return chip + " (" + name() + ")";
  }

  <T> Reading<T> unsupported() {
    return new Reading.Unsupported<>(function);
  }

  /** Returns the value, or a failure if the driver's answer cannot be true. */
  <T> Reading<T> valueIf(boolean possible, T value) {
    return possible
        ? new Reading.Value<>(value)
        : new Reading.Failed<>(function, ReturnCode.INTERNAL_ERROR);
  }
}
