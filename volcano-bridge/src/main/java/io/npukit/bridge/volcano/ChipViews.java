package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.Token;
import io.npukit.node.reset.ResetStatus;
import io.npukit.volcano.ChipFault;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.SuperPodSlot;
import java.util.List;

/** A snapshot in the scheduler's terms. Pure. */
final class ChipViews {
  private ChipViews() {}

  /** Returns the lists of the device-info ConfigMap, but with the free list not yet trimmed. */
  static ChipLists untrimmed(NodeSnapshot node, DeviceType type, List<ChipFault> faults) {
    return new ChipLists(
        type,
        free(node),
        ChipSets.listed(node, chip -> !chip.availability().listedHealthy()),
        ChipSets.listed(node, chip -> !chip.networkHealthy()),
        ChipSets.listed(node, ChipViews::isUnderReset),
        faults);
  }

  static ChipLists lists(NodeSnapshot node, DeviceType type, List<ChipFault> faults) {
    ChipLists all = untrimmed(node, type, faults);
    return new ChipLists(
        type,
        offersCores(node) ? all.free() : trimmed(node, all.free()),
        all.unhealthy(),
        all.networkUnhealthy(),
        all.recovering(),
        faults);
  }

  /** Returns the lists of a node whose chips go to ResourceClaims, and to no other scheduler. */
  static ChipLists withoutFree(ChipLists lists) {
    return new ChipLists(
        lists.type(),
        ChipSet.of(),
        lists.unhealthy(),
        lists.networkUnhealthy(),
        lists.recovering(),
        lists.faults());
  }

  static boolean isUnderReset(ChipStatus chip) {
    return chip.reset().filter(reset -> reset.stage() == ResetStatus.Stage.RUNNING).isPresent();
  }

  static boolean isGivenUp(ChipStatus chip) {
    return chip.reset().filter(reset -> reset.stage() == ResetStatus.Stage.GIVEN_UP).isPresent();
  }

  static boolean offersCores(NodeSnapshot node) {
    return node.occupancy().aliases().pairs().keySet().stream()
        .anyMatch(it -> it.kind() == Token.Kind.CORE);
  }

  static int coresOf(NodeSnapshot node, ChipSet chips) {
    return ChipSets.ids(chips).stream()
        .flatMap(id -> node.chip(id).flatMap(ChipStatus::capacity).stream())
        .mapToInt(size -> size.aiCores().toOptional().orElse(0))
        .sum();
  }

  static SuperPodSlot slot(NodeSnapshot node) {
    return node.chips().stream()
        .flatMap(chip -> chip.addressing().stream())
        .flatMap(addressing -> addressing.superPod().toOptional().stream())
        .findFirst()
        .map(info -> new SuperPodSlot(info.superPodId(), info.serverIndex()))
        .orElse(SuperPodSlot.UNKNOWN);
  }

  /** Returns whether every source has had its first say. */
  static boolean isComplete(NodeSnapshot node) {
    return !node.occupancy().hidesChips()
        && node.listed().stream().allMatch(chip -> chip.addressing().isPresent());
  }

  private static ChipSet free(NodeSnapshot node) {
    Occupancy occupancy = node.occupancy();
    if (occupancy.pods().isEmpty() || occupancy.hidesChips()) {
      return ChipSet.of();
    }
    ChipSet free =
        ChipSets.whole(node, chip -> chip.availability() == Availability.AVAILABLE)
            .minus(ChipSets.of(occupancy.held()));
    for (PodFacts pod : livePods(occupancy)) {
      free = free.minus(ChipSets.of(pod.named()));
    }
    return free;
  }

  /**
   * The scheduler skips a node that lists more free chips than its allocatable count less its pods'
   * requests, as happens when a chip in use fails. The chips that go are those that a one-chip job
   * would get, which large jobs miss least.
   */
  private static ChipSet trimmed(NodeSnapshot node, ChipSet free) {
    int idle =
        ChipSets.whole(node, chip -> chip.availability().listedHealthy()).size()
            - livePods(node.occupancy()).stream().mapToInt(PodFacts::requested).sum();
    ChipSet rest = free;
    while (rest.size() > Math.max(0, idle)) {
      rest = rest.minus(leastMissed(node.machine().orElseThrow(), rest));
    }
    return rest;
  }

  private static ChipSet leastMissed(Machine machine, ChipSet free) {
    return Policy.compact().place(Node.of(machine, free), Request.of(1))
            instanceof Placement.Placed placed
        ? placed.chips()
        : ChipSet.of(free.toList().get(0));
  }

  private static List<PodFacts> livePods(Occupancy occupancy) {
    return occupancy.pods().orElse(List.of()).stream().filter(PodFacts::isLive).toList();
  }
}
