package io.npukit.dcmi;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A driver's measurements, for monitoring.
 *
 * <p>Thread-safe, with the deadlines and outcomes of {@link Driver}. A query that hangs here never
 * holds up one there, nor another kind of query here. One that the chip's family lacks, as of the
 * last scan, is {@link Reading.Unsupported} without a call. An impossible value is {@link
 * Reading.Failed}. A megabyte is 2<sup>20</sup> bytes.
 */
public interface Telemetry {
  /** What a chip calls itself, such as {@code 910B3}, {@code Ascend} and {@code V1}. */
  record Model(String name, String type, String version) {}

  /** A part of the chip whose load is measured. */
  enum Unit {
    /** Every family. */
    AI_CORE,
    /** Not on 910. */
    VECTOR,
    /** A2 and A3. */
    OVERALL,
    /** A2 and A3, with a recent driver. */
    CUBE
  }

  /** The chip's DDR memory. */
  record Ddr(long totalMegabytes, long usedMegabytes) {}

  /** The chip's high-bandwidth memory. */
  record Hbm(long totalMegabytes, long usedMegabytes, int celsius, int bandwidthPercent) {}

  /** Memory errors, and the pages taken out of use because of them. */
  record Ecc(
      boolean enabled,
      long singleBitErrors,
      long doubleBitErrors,
      long lifetimeSingleBitErrors,
      long lifetimeDoubleBitErrors,
      long singleBitIsolatedPages,
      long doubleBitIsolatedPages) {}

  /** A process that uses the chip. A privileged caller sees the host's PID. */
  record ChipProcess(int pid, long memoryBytes) {}

  /** A vNPU's size and load. */
  record VnpuUsage(double aiCores, int aiCorePercent, long totalKilobytes, long usedKilobytes) {}

  /** The running counts of one HCCS link, in flits. Each {@code long} is <b>unsigned</b>. */
  record HccsCounters(int link, long sent, long received, long crcErrors) {}

  /** The traffic of one HCCS link, in GB/s. */
  record HccsRate(int link, double sent, double received) {}

  /** HCCS traffic in GB/s: the driver's totals, and links 1 to 7. */
  record HccsBandwidth(
      Duration window, double totalSent, double totalReceived, List<HccsRate> links) {
    public HccsBandwidth {
      links = List.copyOf(links);
    }
  }

  /** A PCIe rate over a window, in the driver's unit, which the vendor documents as MB/ms. */
  record Spread(long min, long max, long mean) {}

  /** PCIe traffic: writes are posted, read requests non-posted, and their replies completions. */
  record PcieBandwidth(
      Spread txPosted,
      Spread txNonPosted,
      Spread txCompletion,
      Spread rxPosted,
      Spread rxNonPosted,
      Spread rxCompletion) {}

  /** CRC errors between the two dies of an A3 module, each from 0 to 65535. */
  record SioErrors(int sent, int received) {}

  /** Returns DCMI's version, which the vendor's exporter reports as the driver's. */
  Reading<String> interfaceVersion();

  /** Returns the driver's own version. */
  Reading<String> driverVersion();

  /** Returns the chip's name, type and version. */
  Reading<Model> model(ChipAddress chip);

  /** Returns the VDIE ID: five words of eight upper-case hexadecimal digits, joined by hyphens. */
  Reading<String> dieId(ChipAddress chip);

  /** Returns the serial number of the chip's card. The driver says {@code NA} if it is unset. */
  Reading<String> serialNumber(ChipAddress chip);

  /** Returns the ID of the server's main board; A2 and A3. */
  Reading<Integer> mainboardId(ChipAddress chip);

  /** Returns the worst active alarm. A lost chip fails with {@link ReturnCode#isChipLost()}. */
  Reading<Severity> health(ChipAddress chip);

  /** Returns the active faults, in the driver's order. */
  Reading<List<FaultCode>> faultCodes(ChipAddress chip);

  /** Returns whether the chip's RoCE port works; unsupported on chips that have none. */
  Reading<Boolean> networkHealthy(ChipAddress chip);

  /** Returns the chip's temperature. */
  Reading<Integer> celsius(ChipAddress chip);

  /** Returns the chip's power, or on 310P that of its whole card. */
  Reading<Double> watts(ChipAddress chip);

  /** Returns the chip's voltage. */
  Reading<Double> volts(ChipAddress chip);

  /** Returns the AI cores' current frequency. */
  Reading<Integer> aiCoreMegahertz(ChipAddress chip);

  /** Returns each unit's load in percent, within one deadline. The map always has all four keys. */
  Map<Unit, Reading<Integer>> utilization(ChipAddress chip);

  /** Returns the HBM's utilization in percent; 910, A2 and A3. */
  Reading<Integer> hbmUtilization(ChipAddress chip);

  /** Returns the DDR's size and use; not on A2 or A3. Old drivers give use to a whole percent. */
  Reading<Ddr> ddr(ChipAddress chip);

  /** Returns the HBM's size, use and state; 910, A2 and A3. */
  Reading<Hbm> hbm(ChipAddress chip);

  /** Returns the HBM's error counts; 910, A2 and A3. */
  Reading<Ecc> hbmEcc(ChipAddress chip);

  /** Returns the processes that use the chip; unsupported on SoC boards. */
  Reading<List<ChipProcess>> processes(ChipAddress chip);

  /** Returns the load of one of the chip's vNPUs; 310P. Queries about one chip take turns. */
  Reading<VnpuUsage> vnpuUsage(ChipAddress chip, VnpuId id);

  /** Returns the counts of links 1 to 7; A2 and A3. An older driver's have only 32 bits. */
  Reading<List<HccsCounters>> hccsCounters(ChipAddress chip);

  /**
   * Measures HCCS traffic; A2 and A3. Blocks for the window, which is added to the deadline.
   * Unsupported for as long as the chip has vNPUs.
   *
   * @param window cut to whole milliseconds
   * @throws IllegalArgumentException unless the window is 1 to 1000 ms
   */
  Reading<HccsBandwidth> hccsBandwidth(ChipAddress chip, Duration window);

  /**
   * Measures PCIe traffic; A2. Blocks for the window, which is added to the deadline. Unsupported
   * for as long as the chip has vNPUs.
   *
   * @param window cut to whole milliseconds
   * @throws IllegalArgumentException unless the window is 1 to 2000 ms
   */
  Reading<PcieBandwidth> pcieBandwidth(ChipAddress chip, Duration window);

  /** Returns the errors between this die and the other one of its module; A3. */
  Reading<SioErrors> sioErrors(ChipAddress chip);
}
