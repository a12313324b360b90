package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.World.Outage;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One life of the plugin: its real parts, wired as in {@link LiveNode} but without threads. */
final class ModelPlugin {
  /** A thread may sleep far longer than it asked to, and fewer retries make a step cheaper. */
  private static final long PAUSE_MILLIS = 6000;

  final NodeStore store;
  final ChipReader reader;
  final Resetter resetter;
  final VnpuKeeper keeper;
  final Grantor grantor;
  final NodeAdmin admin;

  private final World world;
  private final ModelDisk disk;

  /** When the checkpoint was read, unless the pod resources have been read since. */
  OptionalLong checkpointReadAt = OptionalLong.empty();

  /** The list of separations that was written, while the answer is on its way. */
  Optional<Set<PhysicalId>> writtenList = Optional.empty();

  ModelPlugin(World world, NodeSettings settings, ModelDriver driver, ModelDisk disk) {
    this.world = world;
    this.disk = disk;
    AddressLock addresses = new AddressLock();
    Saver fragile =
        () -> {
          save();
          world.maybeCrash();
        };
    store =
        new NodeStore(
            NodeState.initial(
                settings, TestNode.POLICY, disk.load(world.oneIn(3)), world.instant()),
            world);
    reader = new ChipReader(driver, store, addresses);
    resetter = new Resetter(driver, store, fragile, addresses);
    keeper =
        new VnpuKeeper(
            store, new Carver(driver, store, fragile, addresses), () -> driver.pass(PAUSE_MILLIS));
    grantor = new Grantor(store, fragile, () -> Optional.of(keeper));
    admin = new NodeAdmin(store, this::save, null);
  }

  void save() throws IOException {
    if (world.isOut(Outage.DISK)) {
      throw new IOException("The disk is full.");
    }
    disk.write(store.state());
    world.resetSaved = store.state().resets().stored().run().isPresent();
    for (ModelChip chip : world.chips) {
      chip.separationSaved = chip.separated;
      if (chip.release == ModelChip.Release.HEARD) {
        chip.release = ModelChip.Release.NONE;
      }
    }
  }
}
