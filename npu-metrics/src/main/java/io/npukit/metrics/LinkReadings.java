package io.npukit.metrics;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.Telemetry;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** The groups {@code hccs}, {@code pcie} and {@code sio} of one chip. */
record LinkReadings(Telemetry driver, Chip chip, Sheet sheet) {
  private static final String COUNT = "npu_chip_info_hccs_statistic_info_";
  private static final String RATE = "npu_chip_info_hccs_bandwidth_info_";
  private static final Set<Integer> ATLAS_9000_A3 = Set.of(0x1C, 0x1D);

  void hccs(Identity identity, Duration window) {
    int first =
        chip.family().equals(Optional.of(Family.ASCEND_A3))
                && identity.mainboardId().filter(ATLAS_9000_A3::contains).isPresent()
            ? 2
            : 1;
    sheet
        .take("hccs_counters", driver.hccsCounters(chip.address()))
        .ifPresent(links -> links.stream().filter(it -> it.link() >= first).forEach(this::put));
    sheet
        .take("hccs_bandwidth", driver.hccsBandwidth(chip.address(), window))
        .ifPresent(bandwidth -> put(bandwidth, first));
  }

  private void put(Telemetry.HccsCounters link) {
    sheet.put(COUNT + "tx_cnt_" + link.link(), "Flits sent so far.", unsigned(link.sent()));
    sheet.put(COUNT + "rx_cnt_" + link.link(), "Flits received so far.", unsigned(link.received()));
    sheet.put(
        COUNT + "crc_err_cnt_" + link.link(), "CRC errors so far.", unsigned(link.crcErrors()));
  }

  private void put(Telemetry.HccsBandwidth bandwidth, int firstLink) {
    sheet.put(RATE + "profiling_time", "Milliseconds.", (double) bandwidth.window().toMillis());
    sheet.put(RATE + "total_tx", "GB/s sent on all links.", bandwidth.totalSent());
    sheet.put(RATE + "total_rx", "GB/s received on all links.", bandwidth.totalReceived());
    for (Telemetry.HccsRate link : bandwidth.links()) {
      if (link.link() >= firstLink) {
        sheet.put(RATE + "tx_" + link.link(), "GB/s sent.", link.sent());
        sheet.put(RATE + "rx_" + link.link(), "GB/s received.", link.received());
      }
    }
  }

  void pcie(Duration window) {
    sheet
        .take("pcie_bandwidth", driver.pcieBandwidth(chip.address(), window))
        .ifPresent(
            it -> {
              putSpread("tx_p_bw", "MB/ms of writes sent.", it.txPosted());
              putSpread("tx_np_bw", "MB/ms of read requests sent.", it.txNonPosted());
              putSpread("tx_cpl_bw", "MB/ms of read replies sent.", it.txCompletion());
              putSpread("rx_p_bw", "MB/ms of writes received.", it.rxPosted());
              putSpread("rx_np_bw", "MB/ms of read requests received.", it.rxNonPosted());
              putSpread("rx_cpl_bw", "MB/ms of read replies received.", it.rxCompletion());
            });
  }

  private void putSpread(String suffix, String help, Telemetry.Spread spread) {
    String name = "npu_chip_info_pcie_" + suffix;
    sheet.put(name, help, (double) spread.min(), "pcie_bw_type", "minPcieBw");
    sheet.put(name, help, (double) spread.max(), "pcie_bw_type", "maxPcieBw");
    sheet.put(name, help, (double) spread.mean(), "pcie_bw_type", "avgPcieBw");
  }

  void sio() {
    sheet
        .take("sio", driver.sioErrors(chip.address()))
        .ifPresent(
            it -> {
              sheet.put("npu_chip_info_sio_crc_tx_err_cnt", "CRC errors in sending.", it.sent());
              sheet.put(
                  "npu_chip_info_sio_crc_rx_err_cnt", "CRC errors on receipt.", it.received());
            });
  }

  private static double unsigned(long value) {
    return value >= 0 ? (double) value : (double) value + 0x1p64;
  }
}
