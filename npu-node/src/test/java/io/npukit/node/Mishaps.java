package io.npukit.node;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.Severity;
import io.npukit.node.ModelChip.Part;
import io.npukit.node.World.Outage;
import java.util.List;
import java.util.stream.Stream;

/** What befalls the simulation's hardware. A method that returns false has changed nothing. */
record Mishaps(World world) {
  /** RestartNPU with and without a frequency rule, FreeRestartNPU and RestartBusiness. */
  private static final List<FaultCode> CURED_BY_RESET =
      Stream.of("80E18005", "40F84E00", "8C0E4E00", "80E01801").map(FaultCode::parse).toList();

  private static final List<FaultCode> OTHERS =
      List.of(TestNode.SEPARATE, TestNode.HARMLESS, TestNode.UNLISTED);

  static boolean isCuredByReset(FaultCode code) {
    return CURED_BY_RESET.contains(code);
  }

  /** Most faults hit a chip under a pod. Events can be lost, so only some faults have one. */
  boolean raiseFault(ModelChip chip, NodeStore store) {
    FaultCode code = world.any(world.oneIn(8) ? OTHERS : CURED_BY_RESET);
    boolean likely = chip.faults.isEmpty() && !chip.holders.isEmpty();
    if (chip.lost || !(likely || world.oneIn(4)) || !chip.faults.add(code)) {
      return false;
    }
    if (!code.equals(TestNode.HARMLESS)) {
      chip.trouble();
      chip.leftToAdminIfLost |= !isCuredByReset(code);
    }
    if (world.oneIn(2)) {
      store.apply(
          new Input.Signalled(
              new FaultEvent(chip.id, code, Severity.MINOR, FaultEvent.Kind.RAISED)));
    }
    return true;
  }

  boolean clearFaults(ModelChip chip) {
    if (chip.isResetting(world.now) || (chip.faults.isEmpty() && !chip.lost && !chip.linkDown)) {
      return false;
    }
    chip.faults.clear();
    chip.lost = false;
    chip.linkDown = false;
    return true;
  }

  boolean lose(ModelChip chip) {
    if (chip.lost || chip.isResetting(world.now)) {
      return false;
    }
    chip.lost = true;
    chip.trouble();
    chip.endProcessesOutsidePods();
    chip.holders.forEach(pod -> pod.opened = false);
    return true;
  }

  boolean flapLink(ModelChip chip) {
    chip.linkDown = !chip.linkDown;
    return true;
  }

  boolean mute(ModelChip chip) {
    boolean before = chip.mute;
    chip.mute = true;
    chip.trouble();
    return !before;
  }

  /** No plugin can keep a process off a chip once it has ordered the driver to act. */
  boolean startHostProcess(ModelChip chip) {
    if (chip.lost
        || chip.hostProcess
        || chip.isResetting(world.now)
        || chip.lateChange.isPresent()) {
      return false;
    }
    if (chip.parts.isEmpty()) {
      chip.hostProcess = true;
      return true;
    }
    Part part = world.any(chip.parts);
    boolean before = part.usedByHost;
    part.usedByHost = true;
    return !before;
  }

  boolean endProcesses(ModelChip chip) {
    int before = chip.processes();
    chip.endProcessesOutsidePods();
    return chip.processes() < before;
  }

  boolean beginOutage() {
    Outage source = world.any(List.of(Outage.values()));
    return (source != Outage.API_SERVER || world.hasApiServer) && world.outages.add(source);
  }

  boolean endOutage(ModelChip chip) {
    if (chip.mute) {
      chip.mute = false;
      return true;
    }
    return !world.outages.isEmpty() && world.outages.remove(world.any(List.copyOf(world.outages)));
  }

  /**
   * Leaves the hardware as a reboot does: without vNPUs, processes or faults that a reset cures.
   */
  void reboot() {
    for (ModelChip chip : world.chips) {
      chip.parts.clear();
      chip.faults.removeIf(Mishaps::isCuredByReset);
      chip.holders.forEach(pod -> pod.opened = false);
      chip.hostProcess = false;
      chip.lost = false;
      chip.resetAt = ModelChip.NEVER;
      chip.bootedAt = 0;
    }
  }
}
