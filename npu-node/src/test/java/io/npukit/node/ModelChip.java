package io.npukit.node;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What is true of one chip in the simulation. Times are milliseconds. */
final class ModelChip {
  static final long NEVER = Long.MAX_VALUE;

  /** Who made a vNPU. */
  enum Maker {
    PLUGIN,
    /** The plugin that ours took over from. */
    PREDECESSOR,
    ADMIN
  }

  /** One vNPU. */
  static final class Part {
    final VnpuId id;
    final String template;
    final Maker maker;

    /** The container of an ended pod has not let go of it yet. */
    boolean clungTo;

    /** A process of the host runs on it, which the driver only counts for the chip. */
    boolean usedByHost;

    /** The running plugin has been told of it. */
    boolean listed;

    Part(VnpuId id, String template, Maker maker) {
      this.id = id;
      this.template = template;
      this.maker = maker;
    }
  }

  /** How far an admin's release has come. Until it is saved, a restart may undo it. */
  enum Release {
    NONE,
    ASKED,
    HEARD
  }

  final Chip chip;
  final PhysicalId id;
  final int group;
  final Set<FaultCode> faults = new TreeSet<>();
  final List<Part> parts = new ArrayList<>();
  final List<ModelPod> holders = new ArrayList<>();

  boolean lost;
  boolean mute;
  boolean linkDown;
  boolean hostProcess;

  /** The running plugin has had it in a scan. */
  boolean identified;

  /** It has had a fault, a silence or a separation that the plugin may still hold against it. */
  boolean troubled;

  boolean everTroubled;

  /** It has had another's vNPU or a fault that no reset cures, and may have been last seen so. */
  boolean leftToAdminIfLost;

  boolean separated;
  boolean separationSaved;
  Release release = Release.NONE;

  long resetAt = NEVER;
  long bootedAt;

  /** A change of its vNPUs that timed out, and has yet to happen. */
  Optional<Runnable> lateChange = Optional.empty();

  long lateChangeAt = NEVER;

  ModelChip(Chip chip, int group) {
    this.chip = chip;
    this.id = chip.physicalId();
    this.group = group;
  }

  boolean isResetting(long now) {
    return resetAt != NEVER || now < bootedAt;
  }

  void trouble() {
    troubled = true;
    everTroubled = true;
  }

  Optional<Part> part(VnpuId wanted) {
    for (Part part : parts) {
      if (part.id.equals(wanted)) {
        return Optional.of(part);
      }
    }
    return Optional.empty();
  }

  int carvedCores() {
    int cores = 0;
    for (Part part : parts) {
      cores += Rig.coresOf(part.template);
    }
    return cores;
  }

  boolean isHeldWhole() {
    for (ModelPod pod : holders) {
      if (pod.template.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  Optional<ModelPod> holderOf(Part part) {
    for (ModelPod pod : holders) {
      if (pod.vnpu.isPresent()
          && pod.vnpu.get().equals(part.id)
          && pod.template.get().equals(part.template)) {
        return Optional.of(pod);
      }
    }
    return Optional.empty();
  }

  int processes() {
    int count = hostProcess ? 1 : 0;
    for (ModelPod pod : holders) {
      count += pod.opened ? 1 : 0;
    }
    for (Part part : parts) {
      count += part.clungTo || part.usedByHost ? 1 : 0;
    }
    return count;
  }

  void endProcessesOutsidePods() {
    hostProcess = false;
    for (Part part : parts) {
      part.clungTo = false;
      part.usedByHost = false;
    }
  }

  @Override
  public String toString() {
    return "chip " + id.value();
  }
}
