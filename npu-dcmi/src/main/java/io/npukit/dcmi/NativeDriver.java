package io.npukit.dcmi;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The driver behind a real {@code libdcmi.so}. */
final class NativeDriver implements Driver {
  private static final Set<Family> WITHOUT_ROCE =
      Set.of(Family.ASCEND_310, Family.ASCEND_310B, Family.ASCEND_310P);
  private static final Set<Family> ALL_BUT_A3 =
      Set.copyOf(EnumSet.complementOf(EnumSet.of(Family.ASCEND_A3)));

  private final LoadedLibrary library;
  private final Binding binding;
  private final Timing timing;
  private final ChipScanner scanner;
  private final EventDispatcher dispatcher;
  private final Telemetry telemetry;
  private volatile boolean closed;

  NativeDriver(LoadedLibrary library, Timing timing) {
    this.library = library;
    this.binding = library.binding();
    this.timing = timing;
    this.scanner = new ChipScanner(library, timing.query(), timing.init());
    this.dispatcher = new EventDispatcher(library, scanner, timing.query());
    this.telemetry = new NativeTelemetry(library, scanner, timing.query(), () -> closed);
  }

  @Override
  public Reading<Inventory> scan() {
    return closed ? new Reading.Stalled<>(Binding.CARD_LIST) : scanner.scan();
  }

  @Override
  public Reading<Inventory> rescan() {
    return closed ? new Reading.Stalled<>(Binding.INIT) : scanner.rescan();
  }

  @Override
  public Reading<Severity> health(ChipAddress chip) {
    return ask(Binding.HEALTH, chip, binding::health);
  }

  @Override
  public Reading<Set<FaultCode>> faultCodes(ChipAddress chip) {
    return ask(Binding.FAULT_CODES, chip, binding::faultCodes);
  }

  @Override
  public Reading<Boolean> networkHealthy(ChipAddress chip) {
    return ask(Binding.NETWORK_HEALTH, chip, binding::networkHealthy);
  }

  @Override
  public Reading<String> deviceIp(ChipAddress chip) {
    return askUnless(WITHOUT_ROCE, Binding.DEVICE_IP, chip, binding::deviceIp);
  }

  @Override
  public Reading<SuperPodInfo> superPod(ChipAddress chip) {
    return askUnless(ALL_BUT_A3, Binding.DEVICE_INFO, chip, binding::superPod);
  }

  @Override
  public Reading<Integer> processCount(ChipAddress chip) {
    return ask(Binding.PROCESSES, chip, binding::processCount);
  }

  @Override
  public Reading<List<Vnpu>> vnpus(ChipAddress chip) {
    return ask(Binding.DEVICE_INFO, chip, library.vnpus()::list);
  }

  @Override
  public Reading<Vnpu> createVnpu(ChipAddress chip, VnpuId id, String template, OptionalInt group) {
    Objects.requireNonNull(id, "id");
    Objects.requireNonNull(template, "template");
    Objects.requireNonNull(group, "group");
    return changeVnpus(
        VnpuBinding.CREATE, chip, () -> library.vnpus().create(chip, id, template, group));
  }

  @Override
  public Reading<Boolean> destroyVnpu(ChipAddress chip, VnpuId id) {
    Objects.requireNonNull(id, "id");
    return changeVnpus(VnpuBinding.DESTROY, chip, () -> library.vnpus().destroy(chip, id));
  }

  @Override
  public Reading<Boolean> reset(ChipAddress chip) {
    // The one 310P card with a second chip is the Duo, which takes a reset only through its first.
    ChipAddress target =
        isOneOf(Set.of(Family.ASCEND_310P), chip) ? new ChipAddress(chip.card(), 0) : chip;
    return runReset(ResetBinding.RESET, target, () -> library.resets().inBand(target));
  }

  @Override
  public Reading<Boolean> resetOutOfBand(ChipAddress chip) {
    return isOneOf(ALL_BUT_A3, chip) && !closed
        ? new Reading.Unsupported<>(ResetBinding.CHANNEL_STATE)
        : runReset(
            ResetBinding.CHANNEL_STATE,
            chip,
            () -> library.resets().outOfBand(chip, timing.resetPause()));
  }

  @Override
  public Reading<Boolean> hasBooted(ChipAddress chip) {
    return ask(ResetBinding.BOOT_STATUS, chip, library.resets()::hasBooted);
  }

  @Override
  public Reading<Optional<CardId>> brotherCard(ChipAddress chip) {
    return askUnless(ALL_BUT_A3, ResetBinding.BROTHER, chip, library.resets()::brotherCard);
  }

  @Override
  public Reading<Integer> aiCoreCount(ChipAddress chip) {
    return ask(Binding.DEVICE_INFO, chip, binding::aiCoreCount);
  }

  @Override
  public Reading<Integer> hbmMegabytes(ChipAddress chip) {
    return ask(Binding.HBM, chip, binding::hbmMegabytes);
  }

  @Override
  public Reading<Boolean> subscribe(Consumer<FaultEvent> listener) {
    dispatcher.listen(Objects.requireNonNull(listener, "listener"));
    return ask(Binding.SUBSCRIBE, Binding.WHOLE_HOST, host -> library.events().subscribe());
  }

  @Override
  public Telemetry telemetry() {
    return telemetry;
  }

  @Override
  public List<CallTotals> calls() {
    return library.gate().totals();
  }

  @Override
  public void close() {
    closed = true;
    dispatcher.close();
  }

  /** For queries that the library may pass on to a chip for which they mean nothing. */
  private <T> Reading<T> askUnless(
      Set<Family> lacking,
      String function,
      ChipAddress chip,
      Function<ChipAddress, Reading<T>> query) {
    return isOneOf(lacking, chip) && !closed
        ? new Reading.Unsupported<>(function)
        : ask(function, chip, query);
  }

  private boolean isOneOf(Set<Family> families, ChipAddress chip) {
    return scanner.chipAt(chip).flatMap(Chip::family).filter(families::contains).isPresent();
  }

  private <T> Reading<T> changeVnpus(String function, ChipAddress chip, Supplier<Reading<T>> task) {
    return change(
        function, "vNPUs of " + Objects.requireNonNull(chip, "chip"), timing.vnpu(), task);
  }

  /** A lane apart from the vNPUs', since a reset may be the cure for a call that is stuck there. */
  private <T> Reading<T> runReset(String function, ChipAddress chip, Supplier<Reading<T>> task) {
    return change(
        function, "reset of " + Objects.requireNonNull(chip, "chip"), timing.reset(), task);
  }

  private <T> Reading<T> change(
      String function, String lane, Duration deadline, Supplier<Reading<T>> task) {
    Reading<T> stalled = new Reading.Stalled<>(function);
    // The driver may be closed while the change waits for its turn.
    return closed
        ? stalled
        : library.gate().change(function, lane, deadline, () -> closed ? stalled : task.get());
  }

  private <S, T> Reading<T> ask(String function, S subject, Function<S, Reading<T>> query) {
    Objects.requireNonNull(subject, "chip");
    return closed
        ? new Reading.Stalled<>(function)
        : library.gate().call(function, subject, timing.query(), () -> query.apply(subject));
  }
}
