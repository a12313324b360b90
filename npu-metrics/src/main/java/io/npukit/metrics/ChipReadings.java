package io.npukit.metrics;

import static io.npukit.metrics.Point.Style.CONTAINER;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import io.npukit.dcmi.Telemetry;
import io.npukit.dcmi.Vnpu;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The groups {@code npu}, {@code utilization} and {@code vnpu} of one chip. */
record ChipReadings(Telemetry driver, Chip chip, Sheet sheet) {
  static final String HEALTH = "npu_chip_info_health_status";

  private static final FaultCode HEARTBEAT_LOST = new FaultCode(0x40F84E00L);
  private static final int MOST_CODES = 10;
  private static final double MEGABYTE = 1 << 20;

  void basics(Identity identity) {
    names(identity);
    health();
    sheet
        .take("temperature", driver.celsius(chip.address()))
        .ifPresent(it -> sheet.put("npu_chip_info_temperature", "Degrees Celsius.", it));
    sheet
        .take("power", driver.watts(chip.address()))
        .ifPresent(it -> sheet.put("npu_chip_info_power", "Watts; on a 310P, the card's.", it));
    sheet
        .take("voltage", driver.volts(chip.address()))
        .ifPresent(it -> sheet.put("npu_chip_info_voltage", "Volts.", it));
    sheet
        .take("frequency", driver.aiCoreMegahertz(chip.address()))
        .ifPresent(it -> sheet.put("npu_chip_info_aicore_current_freq", "AI core MHz.", it));
    sheet.take("processes", driver.processes(chip.address())).ifPresent(this::processes);
  }

  private void names(Identity identity) {
    sheet.put(Point.Style.NAME, "npu_chip_info_name", "The chip's model, as a label.", 1);
    sheet.put(Point.Style.CONTAINER_INFO, "npu_container_info", "A container on the chip.", 1);
    sheet.put(
        "npu_chip_info_serial_number",
        "The card's serial number, as a label.",
        1,
        "serial_number",
        identity.serialNumber().orElse("NA"));
    chip.product()
        .filter(product -> is310P())
        .ifPresent(
            product ->
                sheet.put(
                    "npu_chip_info_product_type",
                    "The card's product, as a label.",
                    1,
                    "product_type",
                    product));
  }

  private void health() {
    Reading<Severity> alarm = driver.health(chip.address());
    sheet
        .take("health", alarm)
        .ifPresent(
            it -> sheet.put(HEALTH, "1 with no alarm, 0 with any.", it == Severity.NONE ? 1 : 0));
    List<FaultCode> codes =
        new ArrayList<>(
            sheet.take("error_codes", driver.faultCodes(chip.address())).orElse(List.of()));
    if (alarm instanceof Reading.Failed<Severity> failed
        && failed.code().isChipLost()
        && !codes.contains(HEARTBEAT_LOST)) {
      codes.add(0, HEARTBEAT_LOST);
    }
    for (int i = 0; i < Math.min(codes.size(), MOST_CODES); i++) {
      sheet.put(
          "npu_chip_info_error_code" + (i == 0 ? "" : "_" + i),
          "An active fault code.",
          (double) codes.get(i).value());
    }
    if (NetworkReadings.hasRoce(chip)) {
      sheet
          .take("network_health", driver.networkHealthy(chip.address()))
          .ifPresent(
              up -> sheet.put("npu_chip_info_network_status", "1 if RoCE works.", up ? 1 : 0));
    }
  }

  private void processes(List<Telemetry.ChipProcess> processes) {
    sheet.put("npu_chip_info_process_info_num", "Processes on the chip.", processes.size());
    // Outside the host's PID namespace, the driver may give several the same ID.
    Map<Integer, Double> megabytes = new TreeMap<>();
    processes.forEach(it -> megabytes.merge(it.pid(), it.memoryBytes() / MEGABYTE, Double::sum));
    megabytes.forEach(
        (pid, size) ->
            sheet.put(
                Point.Style.PROCESS,
                "npu_chip_info_process_info",
                "MiB of the chip's memory that a process uses.",
                size,
                "process_id",
                pid.toString()));
  }

  void utilization() {
    driver
        .utilization(chip.address())
        .forEach(
            (unit, rate) -> sheet.take("utilization", rate).ifPresent(it -> utilization(unit, it)));
  }

  private void utilization(Telemetry.Unit unit, int percent) {
    switch (unit) {
      case AI_CORE -> {
        sheet.put("npu_chip_info_utilization", "AI cores, 0 to 100.", percent);
        sheet.put(CONTAINER, "container_npu_utilization", "AI cores, 0 to 100.", percent);
      }
      case VECTOR ->
          sheet.put("npu_chip_info_vector_utilization", "Vector cores, 0 to 100.", percent);
      case OVERALL ->
          sheet.put("npu_chip_info_overall_utilization", "The chip, 0 to 100.", percent);
      case CUBE -> sheet.put("npu_chip_info_cube_utilization", "Cube cores, 0 to 100.", percent);
    }
  }

  void vnpus(List<Vnpu> vnpus) {
    if (is310P()) {
      for (Vnpu vnpu : vnpus) {
        sheet
            .take("vnpu", driver.vnpuUsage(chip.address(), vnpu.id()))
            .ifPresent(it -> vnpu(vnpu, it));
      }
    }
  }

  private void vnpu(Vnpu vnpu, Telemetry.VnpuUsage usage) {
    String[] labels = {
      Point.VNPU_ID,
      Integer.toString(vnpu.id().value()),
      "aicore_count",
      String.format(Locale.ROOT, "%.2f", usage.aiCores()),
      "is_virtual",
      "true"
    };
    Point.Style style = Point.Style.VNPU;
    sheet.put(style, "vnpu_pod_aicore_utilization", "0 to 100.", usage.aiCorePercent(), labels);
    sheet.put(style, "vnpu_pod_total_memory", "KiB.", (double) usage.totalKilobytes(), labels);
    sheet.put(style, "vnpu_pod_used_memory", "KiB.", (double) usage.usedKilobytes(), labels);
  }

  private boolean is310P() {
    return chip.family().filter(Family.ASCEND_310P::equals).isPresent();
  }
}
