package io.npukit.dcmi;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The telemetry of a {@link SimulatedDriver}: constant, plausible figures that differ from chip to
 * chip. Health, processes and vNPUs are the driver's. Nothing blocks. Thread-safe.
 */
final class SimulatedTelemetry implements Telemetry {
  private static final long PROCESS_BYTES = 256L << 20;
  private static final long KILOBYTES_PER_310P_CORE = 3L << 20;

  private final SimulatedMachine machine;
  private final List<Chip> chips;
  private final Driver driver;

  SimulatedTelemetry(SimulatedMachine machine, List<Chip> chips, Driver driver) {
    this.machine = machine;
    this.chips = chips;
    this.driver = driver;
  }

  @Override
  public Reading<String> interfaceVersion() {
    return version(Probe.INTERFACE_VERSION, "24.1.0");
  }

  @Override
  public Reading<String> driverVersion() {
    return version(Probe.DRIVER_VERSION, "24.1.0.3");
  }

  @Override
  public Reading<Model> model(ChipAddress chip) {
    return read(Probe.MODEL, chip, id -> new Model(machine.chipName(), "Ascend", "V1"));
  }

  @Override
  public Reading<String> dieId(ChipAddress chip) {
    return read(
        Probe.DIE_ID,
        chip,
        id ->
            "A1B2C3%02X-000010%02X-000020%02X-000030%02X-000040%02X".formatted(id, id, id, id, id));
  }

  @Override
  public Reading<String> serialNumber(ChipAddress chip) {
    return read(Probe.SERIAL_NUMBER, chip, id -> "SIM" + (1000 + firstOfCard(id)));
  }

  @Override
  public Reading<Integer> mainboardId(ChipAddress chip) {
    return read(Probe.MAINBOARD_ID, chip, id -> machine.family() == Family.ASCEND_A3 ? 0x18 : 0x02);
  }

  @Override
  public Reading<Severity> health(ChipAddress chip) {
    return driver.health(chip);
  }

  @Override
  public Reading<List<FaultCode>> faultCodes(ChipAddress chip) {
    return driver.faultCodes(chip).map(codes -> codes.stream().sorted().toList());
  }

  @Override
  public Reading<Boolean> networkHealthy(ChipAddress chip) {
    return driver.networkHealthy(chip);
  }

  @Override
  public Reading<Integer> celsius(ChipAddress chip) {
    return read(Probe.TEMPERATURE, chip, id -> 40 + id);
  }

  @Override
  public Reading<Double> watts(ChipAddress chip) {
    return switch (machine.family()) {
      case ASCEND_310, ASCEND_310B -> read(Probe.CHIP_POWER, chip, id -> (80 + id) / 10.0);
      case ASCEND_310P -> read(Probe.CARD_POWER, chip, id -> (420 + 10 * firstOfCard(id)) / 10.0);
      case ASCEND_910, ASCEND_A2, ASCEND_A3 ->
          read(Probe.CHIP_POWER, chip, id -> (753 + 10 * id) / 10.0);
    };
  }

  @Override
  public Reading<Double> volts(ChipAddress chip) {
    return read(Probe.VOLTAGE, chip, id -> (80 + id) / 100.0);
  }

  @Override
  public Reading<Integer> aiCoreMegahertz(ChipAddress chip) {
    return read(Probe.FREQUENCY, chip, id -> (machine.hbmMegabytes() > 0 ? 1500 : 800) + 10 * id);
  }

  @Override
  public Map<Unit, Reading<Integer>> utilization(ChipAddress chip) {
    return SensorBinding.perUnit(
        unit -> read(Probe.rateOf(unit), chip, id -> lowestRate(unit) + id));
  }

  @Override
  public Reading<Integer> hbmUtilization(ChipAddress chip) {
    return read(Probe.HBM_RATE, chip, id -> 5 + id);
  }

  @Override
  public Reading<Ddr> ddr(ChipAddress chip) {
    return read(Probe.DDR, chip, id -> new Ddr(ddrMegabytes(), 1000 + 100L * id));
  }

  @Override
  public Reading<Hbm> hbm(ChipAddress chip) {
    return read(
        Probe.HBM, chip, id -> new Hbm(machine.hbmMegabytes(), 3000 + 100L * id, 30 + id, 20 + id));
  }

  @Override
  public Reading<Ecc> hbmEcc(ChipAddress chip) {
    return read(Probe.HBM_ECC, chip, id -> new Ecc(true, id, 0, 2L * id, 0, 0, 0));
  }

  @Override
  public Reading<List<ChipProcess>> processes(ChipAddress chip) {
    return read(Probe.PROCESSES, chip, id -> 4000 + 100 * id)
        .flatMap(
            first ->
                driver
                    .processCount(chip)
                    .map(
                        count ->
                            IntStream.range(first, first + count)
                                .mapToObj(pid -> new ChipProcess(pid, PROCESS_BYTES))
                                .toList()));
  }

  @Override
  public Reading<VnpuUsage> vnpuUsage(ChipAddress chip, VnpuId id) {
    return read(Probe.VNPU_USAGE, chip, physical -> physical)
        .flatMap(present -> driver.vnpus(chip))
        .flatMap(
            vnpus ->
                vnpus.stream()
                    .filter(vnpu -> vnpu.id().equals(id))
                    .findAny()
                    .map(SimulatedTelemetry::usageOf)
                    .orElse(new Reading.Failed<>(Binding.DEVICE_INFO, ReturnCode.BAD_ARGUMENT)));
  }

  @Override
  public Reading<List<HccsCounters>> hccsCounters(ChipAddress chip) {
    return read(
        Probe.HCCS_COUNTERS,
        chip,
        id ->
            LinkBinding.perLink(
                link ->
                    new HccsCounters(
                        link, 1_000_000 + 100L * id + link, 2_000_000 + 100L * id + link, 0)));
  }

  @Override
  public Reading<HccsBandwidth> hccsBandwidth(ChipAddress chip, Duration window) {
    Duration length = Window.forHccs(window).length();
    return sample(
        Probe.HCCS_BANDWIDTH,
        chip,
        id -> {
          List<HccsRate> links =
              LinkBinding.perLink(
                  link -> new HccsRate(link, id + link / 8.0, id + link / 8.0 + 0.0625));
          return new HccsBandwidth(
              length,
              links.stream().mapToDouble(HccsRate::sent).sum(),
              links.stream().mapToDouble(HccsRate::received).sum(),
              links);
        });
  }

  @Override
  public Reading<PcieBandwidth> pcieBandwidth(ChipAddress chip, Duration window) {
    Window.forPcie(window);
    return sample(
        Probe.PCIE_BANDWIDTH,
        chip,
        id ->
            new PcieBandwidth(
                spread(id),
                spread(id + 1),
                spread(id + 2),
                spread(id + 3),
                spread(id + 4),
                spread(id + 5)));
  }

  @Override
  public Reading<SioErrors> sioErrors(ChipAddress chip) {
    return read(Probe.SIO_ERRORS, chip, id -> new SioErrors(0, 0));
  }

  private Reading<String> version(Probe probe, String version) {
    return driver.scan() instanceof Reading.Value
        ? new Reading.Value<>(version)
        : new Reading.Stalled<>(probe.function());
  }

  private <T> Reading<T> sample(Probe probe, ChipAddress chip, IntFunction<T> answer) {
    Reading<T> reading = read(probe, chip, answer);
    return driver.vnpus(chip).toOptional().filter(vnpus -> !vnpus.isEmpty()).isPresent()
        ? probe.unsupported()
        : reading;
  }

  /** Answers from the physical ID, if the chip would answer a query about its health. */
  private <T> Reading<T> read(Probe probe, ChipAddress address, IntFunction<T> answer) {
    Reading<Severity> health = driver.health(address);
    if (health instanceof Reading.Stalled) {
      return new Reading.Stalled<>(probe.function());
    }
    Chip chip = chips.stream().filter(it -> it.address().equals(address)).findAny().orElse(null);
    if (chip == null) {
      return new Reading.Failed<>(probe.function(), ReturnCode.BAD_ARGUMENT);
    }
    if (probe.isMissingFrom(chip)) {
      return probe.unsupported();
    }
    return health instanceof Reading.Failed<Severity> failed
        ? new Reading.Failed<>(probe.function(), failed.code())
        : new Reading.Value<>(answer.apply(chip.physicalId().value()));
  }

  private int firstOfCard(int id) {
    return id - id % machine.chipsPerCard();
  }

  private long ddrMegabytes() {
    return switch (machine.family()) {
      case ASCEND_310 -> 7759;
      case ASCEND_310P -> 21527;
      default -> 15609;
    };
  }

  private static int lowestRate(Unit unit) {
    return switch (unit) {
      case AI_CORE -> 10;
      case VECTOR -> 30;
      case OVERALL -> 50;
      case CUBE -> 70;
    };
  }

  /** A template's name begins with its cores, as in {@code vir04_3c}. */
  private static Reading<VnpuUsage> usageOf(Vnpu vnpu) {
    int cores = Integer.parseInt(vnpu.template(), 3, 5, 10);
    int id = vnpu.id().value();
    return new Reading.Value<>(
        new VnpuUsage(cores, id % 97, cores * KILOBYTES_PER_310P_CORE, 1000L * id));
  }

  private static Spread spread(int min) {
    return new Spread(min, min + 8L, min + 3L);
  }
}
