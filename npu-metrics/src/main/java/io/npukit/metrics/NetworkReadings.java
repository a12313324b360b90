package io.npukit.metrics;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Family;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The groups {@code network}, {@code roce} and {@code optical} of one chip. */
record NetworkReadings(Tool tool, Chip chip, Sheet sheet) {
  private static final Set<Integer> A2_CARDS_WITHOUT_ROCE = Set.of(0x28, 0x29, 0x69);
  private static final int LANES = 4;

  /** The counters whose metric is their key behind {@code npu_chip_}. */
  private static final List<String> COUNTERS =
      List.of(
          "mac_rx_pfc_pkt_num",
          "mac_tx_pfc_pkt_num",
          "mac_rx_bad_pkt_num",
          "mac_tx_bad_pkt_num",
          "mac_rx_bad_oct_num",
          "mac_tx_bad_oct_num",
          "roce_rx_all_pkt_num",
          "roce_tx_all_pkt_num",
          "roce_rx_err_pkt_num",
          "roce_tx_err_pkt_num",
          "roce_rx_cnp_pkt_num",
          "roce_tx_cnp_pkt_num",
          "roce_new_pkt_rty_num",
          "roce_unexpected_ack_num",
          "roce_out_of_order_num",
          "roce_verification_err_num",
          "roce_qp_status_err_num");

  /** Runs {@code hccn_tool}. */
  interface Tool {
    /** Returns its output for an option such as {@code link}; empty if it is not installed. */
    Optional<String> query(Chip chip, String option) throws IOException;
  }

  static boolean hasRoce(Chip chip) {
    return MemoryReadings.hasHbm(chip)
        && !(chip.family().equals(Optional.of(Family.ASCEND_A2))
            && A2_CARDS_WITHOUT_ROCE.contains(chip.boardId().orElse(0)));
  }

  void network() {
    query("link", it -> putState(it, "link status", "up", "down", "npu_chip_info_link_status"));
    query("speed", it -> put(it, "speed", "npu_chip_link_speed", "Mbit/s."));
    query("link_stat", it -> put(it, "link up count", "npu_chip_link_up_num", "Times come up."));
    query(
        "bandwidth",
        it -> {
          put(it, "bandwidth tx", "npu_chip_info_bandwidth_tx", "MB/s sent over RoCE.");
          put(it, "bandwidth rx", "npu_chip_info_bandwidth_rx", "MB/s received over RoCE.");
        });
  }

  void roce() {
    query(
        "stat",
        it -> {
          COUNTERS.forEach(key -> put(it, key, "npu_chip_" + key, "So far."));
          put(it, "mac_rx_mac_pause_num", "npu_chip_mac_rx_pause_num", "Pause frames received.");
          put(it, "mac_tx_mac_pause_num", "npu_chip_mac_tx_pause_num", "Pause frames sent.");
          put(it, "roce_ecn_db_num", "npu_chip_info_rx_ecn_num", "ECN marks so far.");
          put(it, "mac_rx_fcs_err_pkt_num", "npu_chip_info_rx_fcs_num", "Checksum errors so far.");
        });
  }

  void optical() {
    query(
        "optical",
        it -> {
          putState(it, "present", "present", "not present", "npu_chip_optical_state");
          put(it, "vcc", "npu_chip_optical_vcc", "Millivolts.");
          put(it, "temperature", "npu_chip_optical_temp", "Degrees Celsius.");
          for (int lane = 0; lane < LANES; lane++) {
            put(it, "tx power" + lane, "npu_chip_optical_tx_power_" + lane, "Milliwatts.");
            put(it, "rx power" + lane, "npu_chip_optical_rx_power_" + lane, "Milliwatts.");
          }
        });
  }

  private void query(String option, Consumer<HccnReport> reader) {
    if (!hasRoce(chip)) {
      return;
    }
    String reading = "hccn_" + option;
    try {
      Optional<String> output = tool.query(chip, option);
      if (output.isPresent()) {
        HccnReport report = new HccnReport(output.get());
        reader.accept(report);
        if (report.wasUnderstood()) {
          sheet.succeeded(reading);
        } else {
          sheet.failed(reading, "hccn_tool -" + option + " printed nothing that is known");
        }
      }
    } catch (IOException e) {
      sheet.failed(reading, String.valueOf(e.getMessage()));
    }
  }

  private void put(HccnReport report, String key, String name, String help) {
    report.number(key).ifPresent(value -> sheet.put(name, help, value));
  }

  private void putState(HccnReport report, String key, String yes, String no, String name) {
    report.state(key, yes, no).ifPresent(on -> sheet.put(name, "1 if " + yes + ".", on ? 1 : 0));
  }
}
