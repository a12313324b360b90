package io.npukit.dcmi;

import io.npukit.dcmi.Layouts.HccsBandwidthInfo;
import io.npukit.dcmi.Layouts.HccsStatisticInfo;
import io.npukit.dcmi.Layouts.HccsStatisticInfoU64;
import io.npukit.dcmi.Layouts.PcieLinkBandwidthInfo;
import io.npukit.dcmi.Layouts.SioCrcErrStatisticInfo;
import io.npukit.dcmi.Telemetry.HccsBandwidth;
import io.npukit.dcmi.Telemetry.HccsCounters;
import io.npukit.dcmi.Telemetry.HccsRate;
import io.npukit.dcmi.Telemetry.PcieBandwidth;
import io.npukit.dcmi.Telemetry.SioErrors;
import io.npukit.dcmi.Telemetry.Spread;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Traffic on HCCS, PCIe and SIO. As in {@link Binding}, each runs on a thread of the gate. */
final class LinkBinding {
  private static final int LAST_LINK = 7;
  private static final int HCCS_COMMAND = 16;
  private static final int NARROW_COUNTERS = 3;
  private static final int WIDE_COUNTERS = 5;
  private static final int SIO_COMMAND = 56;
  private static final int CRC_ERRORS = 0;

  private final Binding binding;
  private final Symbols symbols;

  LinkBinding(Binding binding, Symbols symbols) {
    this.binding = binding;
    this.symbols = symbols;
  }

  static <T> List<T> perLink(IntFunction<T> reading) {
    return IntStream.rangeClosed(1, LAST_LINK).mapToObj(reading).toList();
  }

  /** Any failure leads to the 32-bit form: an older driver may call the other a bad argument. */
  Reading<List<HccsCounters>> hccsCounters(ChipAddress chip) {
    Reading<List<HccsCounters>> wide =
        new Output(HccsStatisticInfoU64.BYTES)
            .fillInfo(symbols, chip, HCCS_COMMAND, WIDE_COUNTERS)
            .map(info -> perLink(link -> wideCounters(info, link)));
    if (wide instanceof Reading.Value) {
      return wide;
    }
    return Binding.orTwin(
        new Output(HccsStatisticInfo.BYTES)
            .fillInfo(symbols, chip, HCCS_COMMAND, NARROW_COUNTERS)
            .map(info -> perLink(link -> narrowCounters(info, link))),
        () -> wide);
  }

  private static HccsCounters wideCounters(Output info, int link) {
    int at = link * Long.BYTES;
    return new HccsCounters(
        link,
        info.i64(HccsStatisticInfoU64.TX_CNT + at),
        info.i64(HccsStatisticInfoU64.RX_CNT + at),
        info.i64(HccsStatisticInfoU64.CRC_ERR_CNT + at));
  }

  private static HccsCounters narrowCounters(Output info, int link) {
    int at = link * Integer.BYTES;
    return new HccsCounters(
        link,
        info.u32(HccsStatisticInfo.TX_CNT + at),
        info.u32(HccsStatisticInfo.RX_CNT + at),
        info.u32(HccsStatisticInfo.CRC_ERR_CNT + at));
  }

  Reading<HccsBandwidth> hccsBandwidth(ChipAddress chip, Window window) {
    Output request =
        new Output(HccsBandwidthInfo.BYTES).with(HccsBandwidthInfo.PROFILING_TIME, window.millis());
    return sample(Probe.HCCS_BANDWIDTH, chip, request)
        .map(
            info ->
                new HccsBandwidth(
                    window.length(),
                    info.f64(HccsBandwidthInfo.TOTAL_TXBW),
                    info.f64(HccsBandwidthInfo.TOTAL_RXBW),
                    perLink(link -> rate(info, link))))
        .flatMap(bandwidth -> Probe.HCCS_BANDWIDTH.valueIf(isPossible(bandwidth), bandwidth));
  }

  private static HccsRate rate(Output info, int link) {
    int at = link * Double.BYTES;
    return new HccsRate(
        link,
        info.f64(HccsBandwidthInfo.TX_BANDWIDTH + at),
        info.f64(HccsBandwidthInfo.RX_BANDWIDTH + at));
  }

  private static boolean isPossible(HccsBandwidth bandwidth) {
    return isRate(bandwidth.totalSent())
        && isRate(bandwidth.totalReceived())
        && bandwidth.links().stream().allMatch(it -> isRate(it.sent()) && isRate(it.received()));
  }

  private static boolean isRate(double number) {
    return Double.isFinite(number) && number >= 0;
  }

  Reading<PcieBandwidth> pcieBandwidth(ChipAddress chip, Window window) {
    Output request =
        new Output(PcieLinkBandwidthInfo.BYTES)
            .with(PcieLinkBandwidthInfo.PROFILING_TIME, window.millis());
    return sample(Probe.PCIE_BANDWIDTH, chip, request)
        .map(
            info ->
                new PcieBandwidth(
                    spread(info, PcieLinkBandwidthInfo.TX_P_BW),
                    spread(info, PcieLinkBandwidthInfo.TX_NP_BW),
                    spread(info, PcieLinkBandwidthInfo.TX_CPL_BW),
                    spread(info, PcieLinkBandwidthInfo.RX_P_BW),
                    spread(info, PcieLinkBandwidthInfo.RX_NP_BW),
                    spread(info, PcieLinkBandwidthInfo.RX_CPL_BW)));
  }

  private static Spread spread(Output info, int at) {
    return new Spread(info.u32(at), info.u32(at + Integer.BYTES), info.u32(at + 2 * Integer.BYTES));
  }

  Reading<SioErrors> sioErrors(ChipAddress chip) {
    return new Output(SioCrcErrStatisticInfo.BYTES)
        .fillInfo(symbols, chip, SIO_COMMAND, CRC_ERRORS)
        .map(
            info ->
                new SioErrors(
                    info.u16(SioCrcErrStatisticInfo.TX_ERROR_COUNT),
                    info.u16(SioCrcErrStatisticInfo.RX_ERROR_COUNT)));
  }

  /**
   * The driver refuses a chip that has vNPUs with the code that it gives a process without rights.
   */
  private Reading<Output> sample(Probe probe, ChipAddress chip, Output request) {
    Reading<Output> answer = request.fill(symbols, probe, chip);
    boolean split =
        answer instanceof Reading.Failed<Output> failed
            && failed.code().equals(ReturnCode.NOT_PERMITTED)
            && binding.vnpuCount(chip).toOptional().orElse(0) > 0;
    return split ? probe.unsupported() : answer;
  }
}
