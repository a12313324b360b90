package io.npukit.metrics;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The vendor's name for each of the simulated readings of chip {@code p}, in the vendor's unit. */
final class ExpectedValues {
  private static final String INFO = "npu_chip_info_";

  final Map<String, Double> all = new TreeMap<>();
  private final int p;

  ExpectedValues(int p, double watts) {
    this.p = p;
    put(INFO + "name", 1);
    put(INFO + "serial_number", 1);
    put(INFO + "health_status", 1);
    put(INFO + "temperature", 40 + p);
    put(INFO + "power", watts);
    put(INFO + "voltage", (80 + p) / 100.0);
    put(INFO + "aicore_current_freq", 1000 + 10 * p);
    put(INFO + "utilization", 10 + p);
    put(INFO + "process_info_num", 0);
  }

  ExpectedValues put(String name, double value) {
    all.put(name, value);
    return this;
  }

  ExpectedValues noProcesses() {
    all.remove(INFO + "process_info_num");
    return this;
  }

  ExpectedValues vector() {
    return put(INFO + "vector_utilization", 30 + p);
  }

  ExpectedValues allRates() {
    return vector()
        .put(INFO + "overall_utilization", 50 + p)
        .put(INFO + "cube_utilization", 70 + p);
  }

  ExpectedValues ddr(int size) {
    return put(INFO + "total_memory", size + p).put(INFO + "used_memory", 1000 + 100 * p);
  }

  ExpectedValues hbm(int size) {
    put(INFO + "hbm_total_memory", size);
    put(INFO + "hbm_used_memory", 3000 + 100 * p);
    put(INFO + "hbm_temperature", 35 + p);
    put(INFO + "hbm_bandwidth_utilization", 20 + p);
    put(INFO + "hbm_utilization", 5 + p);
    put(INFO + "hbm_ecc_enable_flag", 1 - p % 2);
    put(INFO + "hbm_ecc_single_bit_error_cnt", 300 + p);
    put(INFO + "hbm_ecc_double_bit_error_cnt", 200 + p);
    put(INFO + "hbm_ecc_total_single_bit_error_cnt", 600 + p);
    put(INFO + "hbm_ecc_total_double_bit_error_cnt", 500 + p);
    put(INFO + "hbm_ecc_single_bit_isolated_pages_cnt", 120 + p);
    return put(INFO + "hbm_ecc_double_bit_isolated_pages_cnt", 100 + p);
  }

  ExpectedValues hccs(int firstLink) {
    for (int link = firstLink; link <= 7; link++) {
      put(INFO + "hccs_statistic_info_tx_cnt_" + link, 7e9 + 100 * p + link);
      put(INFO + "hccs_statistic_info_rx_cnt_" + link, 8e9 + 100 * p + link);
      put(INFO + "hccs_statistic_info_crc_err_cnt_" + link, 100 * p + link);
      put(INFO + "hccs_bandwidth_info_tx_" + link, p + link / 8.0);
      put(INFO + "hccs_bandwidth_info_rx_" + link, p + link / 8.0 + 1 / 16.0);
    }
    put(INFO + "hccs_bandwidth_info_total_tx", 7 * p + 3.5);
    put(INFO + "hccs_bandwidth_info_total_rx", 7 * p + 3.9375);
    return put(INFO + "hccs_bandwidth_info_profiling_time", (double) Bench.WINDOW.toMillis());
  }

  ExpectedValues pcie() {
    int least = p;
    for (String kind : List.of("tx_p", "tx_np", "tx_cpl", "rx_p", "rx_np", "rx_cpl")) {
      least += 3;
      put(INFO + "pcie_" + kind + "_bw minPcieBw", least);
      put(INFO + "pcie_" + kind + "_bw avgPcieBw", least + 1);
      put(INFO + "pcie_" + kind + "_bw maxPcieBw", least + 2);
    }
    return this;
  }

  ExpectedValues sio() {
    return put(INFO + "sio_crc_tx_err_cnt", 700 + p).put(INFO + "sio_crc_rx_err_cnt", 800 + p);
  }

  ExpectedValues roce() {
    put(INFO + "network_status", 1);
    put(INFO + "link_status", p == 6 ? 0 : 1);
    put(INFO + "bandwidth_tx", 900.25 + p);
    put(INFO + "bandwidth_rx", 800.75 + p);
    put("npu_chip_link_speed", 200_000 + p);
    put("npu_chip_link_up_num", 2 + p);
    double count = 5e9 + p;
    for (String name :
        """
        mac_rx_pause_num mac_tx_pause_num mac_rx_pfc_pkt_num mac_tx_pfc_pkt_num mac_rx_bad_pkt_num
        mac_tx_bad_pkt_num mac_rx_bad_oct_num mac_tx_bad_oct_num roce_rx_all_pkt_num
        roce_tx_all_pkt_num roce_rx_err_pkt_num roce_tx_err_pkt_num roce_rx_cnp_pkt_num
        roce_tx_cnp_pkt_num roce_new_pkt_rty_num roce_unexpected_ack_num roce_out_of_order_num
        roce_verification_err_num roce_qp_status_err_num info_rx_ecn_num info_rx_fcs_num"""
            .split("\\s", -1)) {
      count += 100;
      put("npu_chip_" + name, count);
    }
    for (int lane = 0; lane < 4; lane++) {
      put("npu_chip_optical_tx_power_" + lane, (100 * p + 40 + lane) / 100.0);
      put("npu_chip_optical_rx_power_" + lane, (100 * p + 10 + lane) / 100.0);
    }
    put("npu_chip_optical_state", 1);
    put("npu_chip_optical_temp", 47 + p);
    return put("npu_chip_optical_vcc", (32_629 + 10 * p) / 10.0);
  }
}
