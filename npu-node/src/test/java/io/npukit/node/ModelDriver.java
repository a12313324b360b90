package io.npukit.node;

import io.npukit.dcmi.CallTotals;
import io.npukit.dcmi.CardId;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.ChipAddress;
import io.npukit.dcmi.Driver;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import io.npukit.dcmi.SuperPodInfo;
import io.npukit.dcmi.Telemetry;
import io.npukit.dcmi.Vnpu;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ModelChip.Maker;
import io.npukit.node.ModelChip.Part;
import io.npukit.node.Outcomes.Outcome;
import io.npukit.node.World.Outage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The driver of the simulation. Unlike a real one it protects nothing: an order to reset or destroy
 * what is in use is a failure of the plugin.
 */
final class ModelDriver implements Driver {
  private static final String CALL = "dcmi_call";
  private static final int LONGEST_LAG_MILLIS = 2000;
  private static final int LONGEST_STALL_MILLIS = 40_000;

  private final World world;

  ModelDriver(World world) {
    this.world = world;
  }

  /** Lets time pass, and with it what the driver had yet to do. */
  void pass(long millis) {
    world.now += millis;
    for (ModelChip chip : world.chips) {
      if (chip.resetAt <= world.now) {
        goDown(chip);
      }
      if (chip.lateChangeAt <= world.now) {
        finishChange(chip);
      }
    }
  }

  /** A call does not outlive the process that made it. */
  void endCalls() {
    for (ModelChip chip : world.chips) {
      finishChange(chip);
      if (chip.resetAt != ModelChip.NEVER) {
        chip.resetAt = Math.min(chip.resetAt, world.now + LONGEST_LAG_MILLIS);
      }
      chip.identified = false;
      chip.parts.forEach(part -> part.listed = false);
    }
  }

  HostFacts host() {
    Set<String> nodes = new HashSet<>(TestNode.HOST.deviceNodes());
    world.chips.forEach(
        chip -> chip.parts.forEach(part -> nodes.add("vdavinci" + part.id.value())));
    return nodes.size() == TestNode.HOST.deviceNodes().size()
        ? TestNode.HOST
        : new HostFacts(nodes, Set.of(), Map.of());
  }

  @Override
  public Reading<Inventory> scan() {
    if (world.isOut(Outage.SCAN)) {
      return new Reading.Stalled<>(CALL);
    }
    List<Chip> found = new ArrayList<>();
    for (ModelChip chip : world.chips) {
      chip.identified |= !chip.mute && !isDown(chip);
      if (chip.identified) {
        found.add(chip.chip);
      }
    }
    boolean complete = found.size() == world.chips.size();
    return new Reading.Value<>(
        new Inventory(found, complete ? List.of() : List.of("A chip does not answer.")));
  }

  @Override
  public Reading<Inventory> rescan() {
    return scan();
  }

  @Override
  public Reading<Severity> health(ChipAddress address) {
    return ask(address, chip -> chip.faults.isEmpty() ? Severity.NONE : Severity.MINOR);
  }

  @Override
  public Reading<Set<FaultCode>> faultCodes(ChipAddress address) {
    return ask(address, chip -> chip.faults.isEmpty() ? Set.of() : Set.copyOf(chip.faults));
  }

  @Override
  public Reading<Boolean> networkHealthy(ChipAddress address) {
    return ask(address, chip -> !chip.linkDown);
  }

  @Override
  public Reading<Integer> processCount(ChipAddress address) {
    return world.isOut(Outage.PROCESS_LIST) && !isDown(at(address))
        ? TestNode.failed(-8005)
        : ask(address, ModelChip::processes);
  }

  @Override
  public Reading<List<Vnpu>> vnpus(ChipAddress address) {
    if (world.rig.cores == 0) {
      return new Reading.Unsupported<>(CALL);
    }
    return world.isOut(Outage.VNPU_LIST) && !isDown(at(address))
        ? TestNode.failed(-8005)
        : ask(address, ModelDriver::list);
  }

  private static List<Vnpu> list(ModelChip chip) {
    List<Vnpu> all = new ArrayList<>();
    for (Part part : chip.parts) {
      boolean used = part.clungTo || chip.holderOf(part).filter(pod -> pod.opened).isPresent();
      all.add(new Vnpu(part.id, part.template, OptionalInt.empty(), used));
      part.listed = true;
    }
    return all;
  }

  @Override
  public Reading<Vnpu> createVnpu(
      ChipAddress address, VnpuId id, String template, OptionalInt group) {
    return ask(address, chip -> chip).flatMap(chip -> create(chip, id, template));
  }

  private Reading<Vnpu> create(ModelChip chip, VnpuId id, String template) {
    if (chip.part(id).isPresent() || chip.carvedCores() + Rig.coresOf(template) > world.rig.cores) {
      return TestNode.failed(-8001);
    }
    Part part = new Part(id, template, Maker.PLUGIN);
    return change(
        chip,
        new Vnpu(id, template, OptionalInt.empty(), false),
        () -> {
          chip.parts.add(part);
          world.tally.add(
              chip.holderOf(part).isPresent() ? Outcome.VNPUS_RESTORED : Outcome.VNPUS_CREATED);
        });
  }

  @Override
  public Reading<Boolean> destroyVnpu(ChipAddress address, VnpuId id) {
    return ask(address, chip -> chip)
        .flatMap(
            chip -> chip.part(id).map(part -> destroy(chip, part)).orElse(TestNode.failed(-8008)));
  }

  private Reading<Boolean> destroy(ModelChip chip, Part part) {
    Invariants.checkDestruction(chip, part);
    return change(
        chip,
        true,
        () -> {
          chip.parts.remove(part);
          world.tally.add(
              part.maker == Maker.PLUGIN
                  ? Outcome.VNPUS_DESTROYED
                  : Outcome.INHERITED_VNPUS_DESTROYED);
        });
  }

  /** Whatever the answer is, the change may or may not have happened. */
  private <T> Reading<T> change(ModelChip chip, T answer, Runnable effect) {
    if (chip.lateChange.isPresent()) {
      return new Reading.Stalled<>(CALL);
    }
    if (world.flaky && world.oneIn(12)) {
      chip.lateChange = Optional.of(world.oneIn(4) ? () -> {} : effect);
      chip.lateChangeAt = world.now + world.random.nextInt(LONGEST_STALL_MILLIS);
      return new Reading.Stalled<>(CALL);
    }
    boolean fails = world.flaky && world.oneIn(12);
    if (!fails || world.oneIn(2)) {
      effect.run();
    }
    world.maybeCrash();
    return fails ? TestNode.failed(-8005) : new Reading.Value<>(answer);
  }

  private static void finishChange(ModelChip chip) {
    chip.lateChange.ifPresent(Runnable::run);
    chip.lateChange = Optional.empty();
    chip.lateChangeAt = ModelChip.NEVER;
  }

  @Override
  public Reading<Boolean> reset(ChipAddress address) {
    int group = at(address).group;
    List<ModelChip> members = world.chips.stream().filter(it -> it.group == group).toList();
    members.forEach(chip -> Invariants.checkResetOrder(chip, world));
    if (world.flaky && world.oneIn(8)) {
      return TestNode.failed(-8015);
    }
    boolean stalls = world.flaky && world.oneIn(5);
    long at = world.now + world.random.nextInt(stalls ? LONGEST_STALL_MILLIS : LONGEST_LAG_MILLIS);
    members.forEach(chip -> chip.resetAt = at);
    world.tally.add(stalls ? Outcome.LATE_RESETS : Outcome.RESETS);
    world.maybeCrash();
    return stalls ? new Reading.Stalled<>(CALL) : new Reading.Value<>(true);
  }

  @Override
  public Reading<Boolean> resetOutOfBand(ChipAddress address) {
    return reset(address);
  }

  private void goDown(ModelChip chip) {
    Invariants.checkGoingDown(chip);
    chip.bootedAt = chip.resetAt + 1000 + world.random.nextInt(10_000);
    chip.resetAt = ModelChip.NEVER;
    chip.parts.clear();
    if (!world.flaky || !world.oneIn(4)) {
      chip.lost = false;
      chip.faults.removeIf(Mishaps::isCuredByReset);
    }
  }

  @Override
  public Reading<Boolean> hasBooted(ChipAddress address) {
    return ask(address, chip -> true);
  }

  @Override
  public Reading<Optional<CardId>> brotherCard(ChipAddress address) {
    if (world.rig.family != Family.ASCEND_A3) {
      return new Reading.Unsupported<>(CALL);
    }
    return ask(
        address,
        chip ->
            world.chips.stream()
                .filter(other -> other.group == chip.group)
                .map(other -> other.chip.address().card())
                .filter(card -> !card.equals(address.card()))
                .findFirst());
  }

  @Override
  public Reading<Integer> aiCoreCount(ChipAddress address) {
    return world.rig.cores == 0
        ? new Reading.Unsupported<>(CALL)
        : ask(address, chip -> world.rig.cores);
  }

  @Override
  public Reading<Integer> hbmMegabytes(ChipAddress address) {
    return new Reading.Unsupported<>(CALL);
  }

  @Override
  public Reading<String> deviceIp(ChipAddress address) {
    return new Reading.Unsupported<>(CALL);
  }

  @Override
  public Reading<SuperPodInfo> superPod(ChipAddress address) {
    return new Reading.Unsupported<>(CALL);
  }

  @Override
  public Reading<Boolean> subscribe(Consumer<FaultEvent> listener) {
    return new Reading.Unsupported<>(CALL);
  }

  @Override
  public Telemetry telemetry() {
    throw new AssertionError("The node decides nothing by telemetry");
  }

  @Override
  public List<CallTotals> calls() {
    return List.of();
  }

  @Override
  public void close() {}

  private <T> Reading<T> ask(ChipAddress address, Function<ModelChip, T> answer) {
    ModelChip chip = at(address);
    if (isDown(chip)) {
      return TestNode.failed(-8012);
    }
    return chip.mute ? new Reading.Stalled<>(CALL) : new Reading.Value<>(answer.apply(chip));
  }

  private boolean isDown(ModelChip chip) {
    return chip.lost || world.now < chip.bootedAt;
  }

  private ModelChip at(ChipAddress address) {
    for (ModelChip chip : world.chips) {
      if (chip.chip.address().equals(address)) {
        return chip;
      }
    }
    throw new AssertionError("The driver was called for " + address + ", where there is no chip");
  }
}
