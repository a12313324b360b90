package io.npukit.dcmi;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The telemetry of a {@link NativeDriver}: decides whether to ask, and asks through the gate. */
final class NativeTelemetry implements Telemetry {
  private final CallGate gate;
  private final Binding binding;
  private final LabelBinding labels;
  private final SensorBinding sensors;
  private final MemoryBinding memory;
  private final LinkBinding links;
  private final ChipScanner scanner;
  private final Duration deadline;
  private final BooleanSupplier closed;

  NativeTelemetry(
      LoadedLibrary library, ChipScanner scanner, Duration deadline, BooleanSupplier closed) {
    this.gate = library.gate();
    this.binding = library.binding();
    this.labels = new LabelBinding(library.symbols());
    this.sensors = new SensorBinding(library.symbols());
    this.memory = new MemoryBinding(library.symbols());
    this.links = new LinkBinding(binding, library.symbols());
    this.scanner = scanner;
    this.deadline = deadline;
    this.closed = closed;
  }

  @Override
  public Reading<String> interfaceVersion() {
    return version(Probe.INTERFACE_VERSION);
  }

  @Override
  public Reading<String> driverVersion() {
    return version(Probe.DRIVER_VERSION);
  }

  @Override
  public Reading<Model> model(ChipAddress chip) {
    return ask(Probe.MODEL, chip, labels::model);
  }

  @Override
  public Reading<String> dieId(ChipAddress chip) {
    return ask(Probe.DIE_ID, chip, labels::dieId);
  }

  @Override
  public Reading<String> serialNumber(ChipAddress chip) {
    return ask(Probe.SERIAL_NUMBER, chip, labels::serialNumber);
  }

  @Override
  public Reading<Integer> mainboardId(ChipAddress chip) {
    return ask(Probe.MAINBOARD_ID, chip, labels::mainboardId);
  }

  @Override
  public Reading<Severity> health(ChipAddress chip) {
    return ask(Probe.HEALTH, chip, binding::health);
  }

  @Override
  public Reading<List<FaultCode>> faultCodes(ChipAddress chip) {
    return ask(Probe.FAULT_CODES, chip, binding::faultCodesInOrder);
  }

  @Override
  public Reading<Boolean> networkHealthy(ChipAddress chip) {
    return ask(Probe.NETWORK_HEALTH, chip, binding::networkHealthy);
  }

  @Override
  public Reading<Integer> celsius(ChipAddress chip) {
    return ask(Probe.TEMPERATURE, chip, sensors::celsius);
  }

  @Override
  public Reading<Double> watts(ChipAddress chip) {
    if (scanner.chipAt(chip).isEmpty()) {
      // It may be a 310P, as between an init and the scan that follows.
      return ask(
          Probe.CHIP_POWER,
          chip,
          it -> Binding.orTwin(sensors.chipWatts(it), () -> sensors.cardWatts(it)));
    }
    return lacks(Probe.CHIP_POWER, chip)
        ? ask(Probe.CARD_POWER, chip, sensors::cardWatts)
        : ask(Probe.CHIP_POWER, chip, sensors::chipWatts);
  }

  @Override
  public Reading<Double> volts(ChipAddress chip) {
    return ask(Probe.VOLTAGE, chip, sensors::volts);
  }

  @Override
  public Reading<Integer> aiCoreMegahertz(ChipAddress chip) {
    return ask(Probe.FREQUENCY, chip, sensors::aiCoreMegahertz);
  }

  @Override
  public Map<Unit, Reading<Integer>> utilization(ChipAddress chip) {
    Reading<Map<Unit, Reading<Integer>>> answer =
        ask(
            lacks(Probe.ALL_RATES, chip) ? Probe.AI_CORE_RATE : Probe.ALL_RATES,
            chip,
            it -> new Reading.Value<>(sensors.utilization(it, probe -> lacks(probe, it))));
    return SensorBinding.perUnit(
        unit ->
            lacks(Probe.rateOf(unit), chip) && !closed.getAsBoolean()
                ? Probe.rateOf(unit).unsupported()
                : answer.flatMap(rates -> Objects.requireNonNull(rates.get(unit))));
  }

  @Override
  public Reading<Integer> hbmUtilization(ChipAddress chip) {
    return ask(Probe.HBM_RATE, chip, sensors::hbmUtilization);
  }

  @Override
  public Reading<Ddr> ddr(ChipAddress chip) {
    return ask(Probe.DDR, chip, memory::ddr);
  }

  @Override
  public Reading<Hbm> hbm(ChipAddress chip) {
    return ask(Probe.HBM, chip, memory::hbm);
  }

  @Override
  public Reading<Ecc> hbmEcc(ChipAddress chip) {
    return ask(Probe.HBM_ECC, chip, memory::hbmEcc);
  }

  @Override
  public Reading<List<ChipProcess>> processes(ChipAddress chip) {
    return ask(Probe.PROCESSES, chip, memory::processes);
  }

  @Override
  public Reading<VnpuUsage> vnpuUsage(ChipAddress chip, VnpuId id) {
    Objects.requireNonNull(id, "id");
    return ask(Probe.VNPU_USAGE, chip, it -> memory.vnpuUsage(it, id));
  }

  @Override
  public Reading<List<HccsCounters>> hccsCounters(ChipAddress chip) {
    return ask(Probe.HCCS_COUNTERS, chip, links::hccsCounters);
  }

  @Override
  public Reading<HccsBandwidth> hccsBandwidth(ChipAddress chip, Duration window) {
    Window checked = Window.forHccs(window);
    return ask(
        Probe.HCCS_BANDWIDTH, chip, deadline.plus(window), it -> links.hccsBandwidth(it, checked));
  }

  @Override
  public Reading<PcieBandwidth> pcieBandwidth(ChipAddress chip, Duration window) {
    Window checked = Window.forPcie(window);
    return ask(
        Probe.PCIE_BANDWIDTH, chip, deadline.plus(window), it -> links.pcieBandwidth(it, checked));
  }

  @Override
  public Reading<SioErrors> sioErrors(ChipAddress chip) {
    return ask(Probe.SIO_ERRORS, chip, links::sioErrors);
  }

  private Reading<String> version(Probe probe) {
    return closed.getAsBoolean()
        ? new Reading.Stalled<>(probe.function())
        : gate.measure(
            probe.function(), probe.on(Binding.WHOLE_HOST), deadline, () -> labels.version(probe));
  }

  private <T> Reading<T> ask(
      Probe probe, ChipAddress chip, Function<ChipAddress, Reading<T>> query) {
    return ask(probe, chip, deadline, query);
  }

  private <T> Reading<T> ask(
      Probe probe, ChipAddress chip, Duration limit, Function<ChipAddress, Reading<T>> query) {
    Objects.requireNonNull(chip, "chip");
    if (closed.getAsBoolean()) {
      return new Reading.Stalled<>(probe.function());
    }
    return lacks(probe, chip)
        ? probe.unsupported()
        : gate.measure(probe.function(), probe.on(chip), limit, () -> query.apply(chip));
  }

  private boolean lacks(Probe probe, ChipAddress chip) {
    return scanner.chipAt(chip).filter(probe::isMissingFrom).isPresent();
  }
}
