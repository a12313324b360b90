package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ModelChip.Maker;
import io.npukit.node.ModelChip.Part;
import io.npukit.node.ModelChip.Release;
import io.npukit.node.World.Outage;
import io.npukit.node.reset.ResetStatus;
import io.npukit.node.vnpu.Slice;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The simulation's admin, and the list of separated chips in Kubernetes. A method that returns
 * false has found nothing to do.
 */
final class ModelAdmin {
  private final World world;
  private final Set<PhysicalId> list = new TreeSet<>();

  private interface Order {
    void give() throws IOException;
  }

  ModelAdmin(World world) {
    this.world = world;
  }

  boolean separate(ModelChip chip, ModelPlugin plugin) {
    if (chip.separated || chip.release != Release.NONE) {
      return false;
    }
    chip.separated = true;
    chip.trouble();
    return give(() -> plugin.admin.separate(chip.id));
  }

  /** Does what the chip's status asks an admin to do. */
  boolean release(ModelChip chip, ModelPlugin plugin) {
    Optional<ChipStatus> status = plugin.store.snapshot().chip(chip.id);
    Set<Hold> holds = status.map(ChipStatus::holds).orElse(Set.of());
    boolean givenUp =
        status
            .flatMap(ChipStatus::reset)
            .filter(it -> it.stage() == ResetStatus.Stage.GIVEN_UP)
            .isPresent();
    if (givenUp || holds.contains(Hold.SEPARATED)) {
      chip.separated = false;
      chip.separationSaved = false;
      if (reachesApiServer() && world.oneIn(2) && list.remove(chip.id)) {
        chip.release = Release.ASKED;
        return true;
      }
      chip.release = chip.release == Release.ASKED ? Release.ASKED : Release.HEARD;
      return give(() -> plugin.admin.release(chip.id));
    }
    if (holds.isEmpty() || !reachesApiServer()) {
      return false;
    }
    plugin.admin.recordRecoveries(Set.of(chip.id), Set.of(chip.id));
    plugin.admin.recordRecoveries(Set.of(), Set.of());
    return true;
  }

  boolean setPaused(boolean paused, ModelPlugin plugin) {
    return plugin.store.state().holds().paused() != paused
        && give(() -> plugin.admin.setPaused(paused));
  }

  /** Reads the list and writes it anew, or takes in the answer to the last write. */
  boolean syncList(ModelPlugin plugin) {
    if (plugin.writtenList.isPresent()) {
      plugin.admin.recordSeparations(plugin.writtenList.get());
      plugin.writtenList = Optional.empty();
      return true;
    }
    if (!reachesApiServer()) {
      return false;
    }
    boolean edited = !list.equals(plugin.admin.separationsShown());
    if (edited) {
      plugin.admin.recordSeparations(Set.copyOf(list));
    }
    world.chips.stream()
        .filter(it -> it.release == Release.ASKED)
        .forEach(it -> it.release = Release.HEARD);
    Set<PhysicalId> separated = plugin.admin.separated();
    if (!list.equals(separated)) {
      list.clear();
      list.addAll(separated);
      plugin.writtenList = Optional.of(separated);
    }
    return edited || plugin.writtenList.isPresent();
  }

  /** An order that was never saved dies with the process, as the admin was told that it might. */
  void noteRestart() {
    for (ModelChip chip : world.chips) {
      chip.separated = chip.separationSaved;
      if (world.hasApiServer
          && (chip.release != Release.NONE || list.contains(chip.id) != chip.separated)) {
        chip.release = chip.separated ? Release.NONE : Release.ASKED;
      }
      chip.troubled |= chip.everTroubled;
    }
  }

  /**
   * The driver does not record who made a vNPU, so the admin avoids one thing: the ID and the
   * template of one that the plugin has on record.
   */
  boolean makeVnpu(ModelChip chip, List<Slice> onRecord) {
    if (world.rig.cores == 0
        || chip.lost
        || chip.isHeldWhole()
        || chip.isResetting(world.now)
        || chip.lateChange.isPresent()) {
      return false;
    }
    VnpuId id = VnpuId.slotsOf(chip.id, world.rig.family).get(world.random.nextInt(3));
    String template = world.any(world.rig.templates());
    if (chip.part(id).isPresent()
        || chip.carvedCores() + Rig.coresOf(template) > world.rig.cores
        || onRecord.stream().anyMatch(it -> it.id().equals(id) && it.template().equals(template))) {
      return false;
    }
    chip.leftToAdminIfLost = true;
    return chip.parts.add(new Part(id, template, Maker.ADMIN));
  }

  /** Removes those that the plugin did not make, has not taken over, and no pod has. */
  boolean removeVnpus(ModelChip chip, List<Slice> onRecord) {
    return chip.parts.removeIf(
        part ->
            part.maker == Maker.ADMIN
                || (part.maker == Maker.PREDECESSOR
                    && chip.holderOf(part).isEmpty()
                    && onRecord.stream().noneMatch(it -> it.id().equals(part.id))));
  }

  private boolean reachesApiServer() {
    return world.hasApiServer && !world.isOut(Outage.API_SERVER);
  }

  /** An order that cannot be saved is a step all the same. */
  private static boolean give(Order order) {
    try {
      order.give();
      return true;
    } catch (IOException e) {
      return true;
    }
  }
}
