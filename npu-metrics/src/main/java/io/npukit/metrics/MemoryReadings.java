package io.npukit.metrics;

import static io.npukit.metrics.Point.Style.CONTAINER;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.Telemetry;
import java.util.Set;

/** The groups {@code ddr} and {@code hbm} of one chip. */
record MemoryReadings(Telemetry driver, Chip chip, Sheet sheet) {
  private static final Set<Family> WITH_HBM =
      Set.of(Family.ASCEND_910, Family.ASCEND_A2, Family.ASCEND_A3);

  static boolean hasHbm(Chip chip) {
    return chip.family().filter(WITH_HBM::contains).isPresent();
  }

  void ddr() {
    sheet.take("ddr", driver.ddr(chip.address())).ifPresent(this::putDdr);
  }

  void hbm() {
    if (hasHbm(chip)) {
      sheet.take("hbm", driver.hbm(chip.address())).ifPresent(this::putHbm);
      sheet
          .take("hbm_utilization", driver.hbmUtilization(chip.address()))
          .ifPresent(percent -> put("hbm_utilization", "HBM in use, 0 to 100.", percent));
      sheet.take("ecc", driver.hbmEcc(chip.address())).ifPresent(this::putEcc);
    }
  }

  private void putDdr(Telemetry.Ddr ddr) {
    put("total_memory", "MiB of DDR.", ddr.totalMegabytes());
    put("used_memory", "MiB of DDR in use.", ddr.usedMegabytes());
    if (!hasHbm(chip)) {
      putContainers(ddr.totalMegabytes(), ddr.usedMegabytes());
    }
  }

  private void putHbm(Telemetry.Hbm hbm) {
    put("hbm_total_memory", "MiB of HBM.", hbm.totalMegabytes());
    put("hbm_used_memory", "MiB of HBM in use.", hbm.usedMegabytes());
    put("hbm_temperature", "Degrees Celsius.", hbm.celsius());
    put("hbm_bandwidth_utilization", "HBM bandwidth in use, 0 to 100.", hbm.bandwidthPercent());
    putContainers(hbm.totalMegabytes(), hbm.usedMegabytes());
  }

  private void putEcc(Telemetry.Ecc ecc) {
    put("hbm_ecc_enable_flag", "1 if ECC is on.", ecc.enabled() ? 1 : 0);
    put("hbm_ecc_single_bit_error_cnt", "Corrected errors.", ecc.singleBitErrors());
    put("hbm_ecc_double_bit_error_cnt", "Uncorrected errors.", ecc.doubleBitErrors());
    put("hbm_ecc_total_single_bit_error_cnt", "In the chip's life.", ecc.lifetimeSingleBitErrors());
    put("hbm_ecc_total_double_bit_error_cnt", "In the chip's life.", ecc.lifetimeDoubleBitErrors());
    put("hbm_ecc_single_bit_isolated_pages_cnt", "Pages.", ecc.singleBitIsolatedPages());
    put("hbm_ecc_double_bit_isolated_pages_cnt", "Pages.", ecc.doubleBitIsolatedPages());
  }

  private void putContainers(long total, long used) {
    sheet.put(CONTAINER, "container_npu_total_memory", "MiB of the chip's memory.", (double) total);
    sheet.put(CONTAINER, "container_npu_used_memory", "MiB of it in use.", (double) used);
  }

  private void put(String suffix, String help, long value) {
    sheet.put("npu_chip_info_" + suffix, help, (double) value);
  }
}
