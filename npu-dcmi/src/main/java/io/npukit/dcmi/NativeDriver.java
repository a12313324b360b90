package io.npukit.dcmi;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** The driver behind a real {@code libdcmi.so}. */
final class NativeDriver implements Driver {
  private static final Set<Family> WITHOUT_ROCE =
      Set.of(Family.ASCEND_310, Family.ASCEND_310B, Family.ASCEND_310P);
  private static final Set<Family> WITHOUT_SUPER_PODS =
      Set.copyOf(EnumSet.complementOf(EnumSet.of(Family.ASCEND_A3)));

  private final LoadedLibrary library;
  private final Binding binding;
  private final Duration deadline;
  private final ChipScanner scanner;
  private final EventDispatcher dispatcher;
  private volatile boolean closed;

  NativeDriver(LoadedLibrary library, Duration deadline, Duration initDeadline) {
    this.library = library;
    this.binding = library.binding();
    this.deadline = deadline;
    this.scanner = new ChipScanner(library, deadline, initDeadline);
    this.dispatcher = new EventDispatcher(library, scanner, deadline);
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
    return askUnless(WITHOUT_SUPER_PODS, Binding.DEVICE_INFO, chip, binding::superPod);
  }

  @Override
  public Reading<Integer> processCount(ChipAddress chip) {
    return ask(Binding.PROCESSES, chip, binding::processCount);
  }

  @Override
  public Reading<Integer> vnpuCount(ChipAddress chip) {
    return ask(Binding.DEVICE_INFO, chip, binding::vnpuCount);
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
    boolean lacks =
        scanner.chipAt(chip).flatMap(Chip::family).filter(lacking::contains).isPresent();
    return lacks && !closed ? new Reading.Unsupported<>(function) : ask(function, chip, query);
  }

  private <S, T> Reading<T> ask(String function, S subject, Function<S, Reading<T>> query) {
    Objects.requireNonNull(subject, "chip");
    return closed
        ? new Reading.Stalled<>(function)
        : library.gate().call(function, subject, deadline, () -> query.apply(subject));
  }
}
