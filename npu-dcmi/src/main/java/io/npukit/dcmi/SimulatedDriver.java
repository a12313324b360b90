package io.npukit.dcmi;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A driver in plain Java, for demonstrations and for tests of the code above {@link Driver}. It
 * loads no native code. A reset clears its group's faults without events, and the chips boot at
 * once. For hangs, slow boots and failing calls, use the test kit's {@code SimulatedLibrary}.
 *
 * <p>Thread-safe. Events are delivered in order, on the thread that raises or clears the fault. As
 * on real cards, {@code 300I-16} sends none. The methods that change a chip throw {@link
 * IllegalArgumentException} if the machine lacks it.
 */
public final class SimulatedDriver implements Driver {
  private static final class State {
    final Set<FaultCode> faults = new HashSet<>();
    final Chip chip;
    final SimulatedPartitions partitions;
    int processes;
    boolean lost;
    boolean linkUp = true;
    final String address;
    final SuperPodInfo superPod;

    State(SimulatedMachine machine, Chip chip) {
      PhysicalId id = chip.physicalId();
      this.chip = chip;
      partitions = new SimulatedPartitions(machine, id);
      address = "192.168.0." + (200 + id.value());
      superPod = SimulatedMachine.superPodOf(id);
    }
  }

  private final SimulatedMachine machine;
  private final Inventory inventory;
  private final Map<ChipAddress, State> states = new HashMap<>();
  // Taken before the driver's own lock, so that a listener never blocks another thread's query.
  private final Object eventOrder = new Object();
  private volatile @Nullable Consumer<FaultEvent> listener;
  private volatile boolean closed;

  private SimulatedDriver(SimulatedMachine machine) {
    this.machine = machine;
    this.inventory = new Inventory(machine.chips(), List.of());
    for (Chip chip : inventory.chips()) {
      states.put(chip.address(), new State(machine, chip));
    }
  }

  /** Returns the names that {@link #of} takes. */
  public static List<String> machines() {
    return SimulatedMachine.ALL.stream().map(SimulatedMachine::name).toList();
  }

  /**
   * Returns a healthy machine. The name's letter case does not matter.
   *
   * @throws IllegalArgumentException if the name is not one of {@link #machines()}
   */
  public static SimulatedDriver of(String machine) {
    for (SimulatedMachine known : SimulatedMachine.ALL) {
      if (known.name().equalsIgnoreCase(machine)) {
        return new SimulatedDriver(known);
      }
    }
    throw new IllegalArgumentException(
        "Unknown machine \"" + machine + "\". Choose one of: " + String.join(", ", machines()));
  }

  /** Makes a major fault active and sends its event, unless it is active already. */
  public void raise(PhysicalId chip, FaultCode code) {
    change(new FaultEvent(chip, code, Severity.MAJOR, FaultEvent.Kind.RAISED));
  }

  /** Ends a fault and sends its event, if it is active. */
  public void clear(PhysicalId chip, FaultCode code) {
    change(new FaultEvent(chip, code, Severity.MAJOR, FaultEvent.Kind.RECOVERED));
  }

  /** Loses a chip or brings it back, without an event. It stays listed, and its queries fail. */
  public synchronized void setLost(PhysicalId chip, boolean lost) {
    state(chip).lost = lost;
  }

  /** Sets the state of a chip's RoCE link, without an event. */
  public synchronized void setLinkUp(PhysicalId chip, boolean up) {
    state(chip).linkUp = up;
  }

  /** Sets how many processes use a chip. A reset ends them. */
  public synchronized void setProcessCount(PhysicalId chip, int count) {
    state(chip).processes = count;
  }

  @Override
  public Reading<Inventory> scan() {
    return closed ? new Reading.Stalled<>(Binding.CARD_LIST) : new Reading.Value<>(inventory);
  }

  @Override
  public Reading<Inventory> rescan() {
    return scan();
  }

  @Override
  public Reading<Severity> health(ChipAddress chip) {
    return read(
        Binding.HEALTH,
        true,
        chip,
        state -> state.faults.isEmpty() ? Severity.NONE : Severity.MAJOR);
  }

  @Override
  public Reading<Set<FaultCode>> faultCodes(ChipAddress chip) {
    Reading<Set<FaultCode>> codes =
        read(Binding.FAULT_CODES, true, chip, state -> Set.copyOf(state.faults));
    // The real driver hides why a chip did not answer this query.
    return codes instanceof Reading.Failed<Set<FaultCode>> failed && failed.code().isChipLost()
        ? new Reading.Failed<>(Binding.FAULT_CODES, ReturnCode.INTERNAL_ERROR)
        : codes;
  }

  @Override
  public Reading<Boolean> networkHealthy(ChipAddress chip) {
    return read(Binding.NETWORK_HEALTH, machine.hasNetwork(), chip, state -> state.linkUp);
  }

  @Override
  public Reading<String> deviceIp(ChipAddress chip) {
    return read(Binding.DEVICE_IP, machine.hasNetwork(), chip, state -> state.address);
  }

  @Override
  public Reading<SuperPodInfo> superPod(ChipAddress chip) {
    return read(
        Binding.DEVICE_INFO, machine.family() == Family.ASCEND_A3, chip, state -> state.superPod);
  }

  @Override
  public Reading<Integer> processCount(ChipAddress chip) {
    return read(Binding.PROCESSES, true, chip, state -> state.processes);
  }

  @Override
  public Reading<List<Vnpu>> vnpus(ChipAddress chip) {
    return read(
        Binding.DEVICE_INFO, machine.hasEventsAndVnpus(), chip, state -> state.partitions.list());
  }

  @Override
  public Reading<Vnpu> createVnpu(ChipAddress chip, VnpuId id, String template, OptionalInt group) {
    return read(
            VnpuBinding.CREATE,
            machine.hasEventsAndVnpus(),
            chip,
            state -> state.partitions.create(id, template, group))
        .flatMap(outcome -> outcome);
  }

  @Override
  public Reading<Boolean> destroyVnpu(ChipAddress chip, VnpuId id) {
    return read(
            VnpuBinding.DESTROY,
            machine.hasEventsAndVnpus(),
            chip,
            state -> state.partitions.destroy(id))
        .flatMap(outcome -> outcome);
  }

  @Override
  public synchronized Reading<Boolean> reset(ChipAddress chip) {
    return find(ResetBinding.RESET, true, chip)
        .flatMap(state -> resetGroup(ResetBinding.RESET, state));
  }

  @Override
  public synchronized Reading<Boolean> resetOutOfBand(ChipAddress chip) {
    return find(ResetBinding.CHANNEL_STATE, machine.family() == Family.ASCEND_A3, chip)
        .flatMap(state -> resetGroup(ResetBinding.DETACH, state));
  }

  @Override
  public Reading<Boolean> hasBooted(ChipAddress chip) {
    return read(ResetBinding.BOOT_STATUS, true, chip, state -> true);
  }

  @Override
  public synchronized Reading<Optional<CardId>> brotherCard(ChipAddress chip) {
    return find(ResetBinding.BROTHER, machine.family() == Family.ASCEND_A3, chip)
        .map(state -> machine.brotherOf(state.chip));
  }

  @Override
  public Reading<Integer> aiCoreCount(ChipAddress chip) {
    return read(
        "dcmi_get_device_info", machine.hasEventsAndVnpus(), chip, state -> machine.aiCores());
  }

  @Override
  public Reading<Integer> hbmMegabytes(ChipAddress chip) {
    return read(
        "dcmi_get_device_hbm_info",
        machine.hbmMegabytes() > 0,
        chip,
        state -> machine.hbmMegabytes());
  }

  @Override
  public Reading<Boolean> subscribe(Consumer<FaultEvent> listener) {
    if (closed) {
      return new Reading.Stalled<>(Binding.SUBSCRIBE);
    }
    if (!machine.hasEventsAndVnpus()) {
      return new Reading.Unsupported<>(Binding.SUBSCRIBE);
    }
    this.listener = listener;
    return new Reading.Value<>(true);
  }

  @Override
  public Telemetry telemetry() {
    return new SimulatedTelemetry(machine, inventory.chips(), this);
  }

  @Override
  public List<CallTotals> calls() {
    return List.of();
  }

  @Override
  public void close() {
    closed = true;
  }

  private void change(FaultEvent event) {
    synchronized (eventOrder) {
      Consumer<FaultEvent> target = listener;
      if (apply(event) && target != null && !closed) {
        target.accept(event);
      }
    }
  }

  private synchronized boolean apply(FaultEvent event) {
    Set<FaultCode> faults = state(event.chip()).faults;
    return event.kind() == FaultEvent.Kind.RAISED
        ? faults.add(event.code())
        : faults.remove(event.code());
  }

  private synchronized <T> Reading<T> read(
      String function, boolean supported, ChipAddress chip, Function<State, T> answer) {
    return find(function, supported, chip)
        .flatMap(
            state ->
                state.lost
                    ? new Reading.Failed<>(function, ReturnCode.NOT_READY)
                    : new Reading.Value<>(answer.apply(state)));
  }

  private Reading<State> find(String function, boolean supported, ChipAddress chip) {
    if (closed) {
      return new Reading.Stalled<>(function);
    }
    State state = states.get(chip);
    if (state == null) {
      return new Reading.Failed<>(function, ReturnCode.BAD_ARGUMENT);
    }
    return supported ? new Reading.Value<>(state) : new Reading.Unsupported<>(function);
  }

  private Reading<Boolean> resetGroup(String function, State called) {
    List<State> group =
        machine.resetGroup(called.chip).stream().map(chip -> state(chip.physicalId())).toList();
    if (group.stream().anyMatch(state -> !state.partitions.list().isEmpty())) {
      return new Reading.Failed<>(function, ReturnCode.NOT_PERMITTED);
    }
    for (State state : group) {
      state.processes = 0;
      state.lost = false;
      state.faults.clear();
    }
    return new Reading.Value<>(true);
  }

  private State state(PhysicalId id) {
    for (Chip chip : inventory.chips()) {
      State state = states.get(chip.address());
      if (state != null && chip.physicalId().equals(id)) {
        return state;
      }
    }
    throw new IllegalArgumentException(
        "Machine %s has chips 0 to %d, not %d"
            .formatted(machine.name(), states.size() - 1, id.value()));
  }
}
