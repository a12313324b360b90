package io.npukit.dcmi;

import com.sun.jna.Memory;
import io.npukit.dcmi.Layouts.EccInfo;
import io.npukit.dcmi.Layouts.GetMemoryInfo;
import io.npukit.dcmi.Layouts.HbmInfo;
import io.npukit.dcmi.Layouts.MemoryInfo;
import io.npukit.dcmi.Layouts.ProcMemInfo;
import io.npukit.dcmi.Layouts.VdevQuery;
import io.npukit.dcmi.Telemetry.ChipProcess;
import io.npukit.dcmi.Telemetry.Ddr;
import io.npukit.dcmi.Telemetry.Ecc;
import io.npukit.dcmi.Telemetry.Hbm;
import io.npukit.dcmi.Telemetry.VnpuUsage;
import java.util.ArrayList;
import java.util.List;

/** A chip's memory and its users. As in {@link Binding}, each runs on a thread of the gate. */
final class MemoryBinding {
  private static final String OLD_DDR = "dcmi_get_memory_info";
  private static final int ECC_OF_HBM = 2;
  private static final int VNPU_RESOURCES = 0;
  private static final int VNPU_ACTIVITY = 5;

  private final Symbols symbols;

  MemoryBinding(Symbols symbols) {
    this.symbols = symbols;
  }

  Reading<Ddr> ddr(ChipAddress chip) {
    return Binding.orTwin(
        new Output(GetMemoryInfo.BYTES)
            .fill(symbols, Probe.DDR, chip)
            .flatMap(MemoryBinding::toDdr),
        () ->
            new Output(MemoryInfo.BYTES)
                .fill(symbols, OLD_DDR, Probe.DDR.on(chip), chip)
                .flatMap(MemoryBinding::toRoughDdr));
  }

  private static Reading<Ddr> toDdr(Output info) {
    long total = info.i64(GetMemoryInfo.MEMORY_SIZE);
    long available = info.i64(GetMemoryInfo.MEMORY_AVAILABLE);
    return Probe.DDR.valueIf(isPartOf(total, available), new Ddr(total, total - available));
  }

  private static Reading<Ddr> toRoughDdr(Output info) {
    long total = info.i64(MemoryInfo.MEMORY_SIZE);
    int percent = info.i32(MemoryInfo.UTILIZA);
    long used = total * percent / 100;
    return SensorBinding.isPercent(percent) && isPartOf(total, used)
        ? new Reading.Value<>(new Ddr(total, used))
        : new Reading.Failed<>(OLD_DDR, ReturnCode.INTERNAL_ERROR);
  }

  Reading<Hbm> hbm(ChipAddress chip) {
    return new Output(HbmInfo.BYTES)
        .fill(symbols, Probe.HBM, chip)
        .map(
            info ->
                new Hbm(
                    info.i64(HbmInfo.MEMORY_SIZE),
                    info.i64(HbmInfo.MEMORY_USAGE),
                    info.i32(HbmInfo.TEMP),
                    info.i32(HbmInfo.BANDWITH_UTIL_RATE)))
        .flatMap(
            hbm ->
                Probe.HBM.valueIf(
                    isPartOf(hbm.totalMegabytes(), hbm.usedMegabytes())
                        && hbm.celsius() >= 0
                        && SensorBinding.isPercent(hbm.bandwidthPercent()),
                    hbm));
  }

  Reading<Ecc> hbmEcc(ChipAddress chip) {
    return new Output(EccInfo.BYTES)
        .fill(symbols, Probe.HBM_ECC, chip, ECC_OF_HBM)
        .map(
            info ->
                new Ecc(
                    info.i32(EccInfo.ENABLE_FLAG) != 0,
                    info.u32(EccInfo.SINGLE_BIT_ERROR_CNT),
                    info.u32(EccInfo.DOUBLE_BIT_ERROR_CNT),
                    info.u32(EccInfo.TOTAL_SINGLE_BIT_ERROR_CNT),
                    info.u32(EccInfo.TOTAL_DOUBLE_BIT_ERROR_CNT),
                    info.u32(EccInfo.SINGLE_BIT_ISOLATED_PAGES_CNT),
                    info.u32(EccInfo.DOUBLE_BIT_ISOLATED_PAGES_CNT)));
  }

  Reading<List<ChipProcess>> processes(ChipAddress chip) {
    int[] count = Binding.ints(1);
    // Native memory, because JNA would copy an array of this size twice on every call.
    try (Memory entries = Binding.zeroed(Binding.MOST_PROCESSES * ProcMemInfo.BYTES)) {
      String subject = Probe.PROCESSES.on(chip);
      return symbols
          .call(Binding.PROCESSES, subject, chip.card().value(), chip.index(), entries, count)
          .flatMap(done -> Binding.atMost(Binding.MOST_PROCESSES, count[0], Binding.PROCESSES))
          .flatMap(length -> toProcesses(entries, length));
    }
  }

  private static Reading<List<ChipProcess>> toProcesses(Memory entries, int length) {
    List<ChipProcess> processes = new ArrayList<>(length);
    for (long i = 0; i < length; i++) {
      long entry = i * ProcMemInfo.BYTES;
      processes.add(
          new ChipProcess(
              entries.getInt(entry + ProcMemInfo.PROC_ID),
              entries.getLong(entry + ProcMemInfo.PROC_MEM_USAGE)));
    }
    return Probe.PROCESSES.valueIf(
        processes.stream().allMatch(process -> process.pid() >= 0 && process.memoryBytes() >= 0),
        List.copyOf(processes));
  }

  /** Like the vendor, takes the core count from the query that describes the vNPU. */
  Reading<VnpuUsage> vnpuUsage(ChipAddress chip, VnpuId id) {
    return vnpu(chip, id, VNPU_ACTIVITY)
        .flatMap(
            activity ->
                vnpu(chip, id, VNPU_RESOURCES)
                    .flatMap(resources -> toUsage(resources.f32(VdevQuery.AIC), activity)));
  }

  private Reading<Output> vnpu(ChipAddress chip, VnpuId id, int subcommand) {
    return new Output(VdevQuery.BYTES)
        .with(VdevQuery.VDEV_ID, id.value())
        .fillInfo(symbols, chip, Binding.VNPU_COMMAND, subcommand);
  }

  private static Reading<VnpuUsage> toUsage(float cores, Output activity) {
    int percent = activity.i32(VdevQuery.VDEV_AICORE_UTILIZATION);
    long total = activity.i64(VdevQuery.VDEV_MEMORY_TOTAL);
    long free = activity.i64(VdevQuery.VDEV_MEMORY_FREE);
    return Probe.VNPU_USAGE.valueIf(
        Float.isFinite(cores)
            && cores >= 0
            && SensorBinding.isPercent(percent)
            && isPartOf(total, free),
        new VnpuUsage(cores, percent, total, total - free));
  }

  private static boolean isPartOf(long total, long part) {
    return part >= 0 && part <= total;
  }
}
