package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.SuperPodInfo;
import io.npukit.node.Addressing;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Token;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.PodAnnotations;
import io.npukit.volcano.PodConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The annotations that a served pod lacks, or has wrong. Those that are right stay. Pure. */
record PodMarks(
    NodeSnapshot node,
    DeviceType type,
    Optional<NodeKeeper.Facts> host,
    PublishSettings.ServerId serverId) {

  Map<String, String> changes(BoundPod pod) {
    Ledger ledger = node.occupancy().ledger();
    if (!pod.wantsChips() || !pod.isServed(ledger)) {
      return Map.of();
    }
    Ledger own = ledger.of(pod.kubeletUid());
    ChipSet claim = pod.namedIn(type, type.resource());
    // A new claim would move such a pod to other chips when its container restarts.
    ChipSet chips = pod.pinned() && !claim.isEmpty() ? claim : ChipSets.of(own.chips());
    Map<String, String> changes = new TreeMap<>();
    list(pod, type.resource(), chips, changes);
    list(pod, PodAnnotations.REAL, chips, changes);
    list(pod, PodAnnotations.KUBELET_IDS, tokens(pod, own), changes);
    if (!PodAnnotations.isServed(pod.annotations())) {
      changes.put(PodAnnotations.PREDICATE_TIME, PodAnnotations.SERVED);
    }
    ChipSet working = chips.minus(initOnly(pod, own));
    if (takesConfiguration() && !isConfigured(pod, working)) {
      configuration(pod, working)
          .ifPresent(it -> changes.put(PodAnnotations.CONFIGURATION, it.toJson()));
    }
    return changes;
  }

  /** Returns whether a pod's configuration waits for the node's address. */
  boolean lacksNodeIp(BoundPod pod) {
    return takesConfiguration()
        && pod.wantsChips()
        && !pod.annotations().containsKey(PodAnnotations.CONFIGURATION)
        && nodeIp(pod).isEmpty();
  }

  private void list(BoundPod pod, String key, ChipSet chips, Map<String, String> changes) {
    if (!pod.namedIn(type, key).equals(chips)) {
      changes.put(key, type.join(chips));
    }
  }

  private static ChipSet tokens(BoundPod pod, Ledger own) {
    return ChipSets.of(
        pod.containers().stream()
            .flatMap(container -> own.of(pod.owner(container)).stream())
            .flatMap(grant -> grant.tokens().stream())
            .map(Token::namesake)
            .toList());
  }

  /** The job never sees the chips that only an init container had. */
  private static ChipSet initOnly(BoundPod pod, Ledger own) {
    List<PhysicalId> running =
        pod.containers().stream()
            .filter(container -> container.kind() != BoundPod.Kind.INIT)
            .flatMap(container -> own.of(pod.owner(container)).stream())
            .flatMap(grant -> grant.chips().stream())
            .toList();
    return running.isEmpty() ? ChipSet.of() : ChipSets.of(own.chips()).minus(ChipSets.of(running));
  }

  /** Only these chips run jobs with a rank table. */
  private boolean takesConfiguration() {
    return type.name().equals("Ascend910") || NodeLabels.hasOnlyDuoCards(node);
  }

  private static boolean isConfigured(BoundPod pod, ChipSet chips) {
    try {
      PodConfiguration present =
          PodConfiguration.parse(pod.annotations().getOrDefault(PodAnnotations.CONFIGURATION, ""));
      // A copy of another pod's manifest has that pod's name here.
      return present.podName().equals(pod.name().name())
          && ChipSet.copyOf(present.devices().stream().map(PodConfiguration.Device::id).toList())
              .equals(chips);
    } catch (FormatException e) {
      return false;
    }
  }

  /** Empty until all of it is known: a rank table is built once, from what is there first. */
  private Optional<PodConfiguration> configuration(BoundPod pod, ChipSet chips) {
    List<PodConfiguration.Device> devices = new ArrayList<>();
    for (PhysicalId id : ChipSets.ids(chips)) {
      Optional<PodConfiguration.Device> device = node.chip(id).flatMap(this::device);
      if (device.isEmpty()) {
        return Optional.empty();
      }
      devices.add(device.get());
    }
    return nodeIp(pod)
        .map(
            ip ->
                new PodConfiguration(
                    pod.name().name(),
                    serverId == PublishSettings.ServerId.POD_UID ? pod.uid() : ip,
                    Optional.of(ip),
                    OptionalInt.of(ChipViews.slot(node).superPodId()),
                    devices));
  }

  private Optional<PodConfiguration.Device> device(ChipStatus chip) {
    return chip.addressing()
        .filter(addressing -> addressing.isSettled() || mayLackAddress(chip, addressing))
        .map(
            addressing ->
                new PodConfiguration.Device(
                    chip.id().value(),
                    addressing.ip().toOptional().orElse(""),
                    OptionalLong.of(
                        addressing
                            .superPod()
                            .toOptional()
                            .map(SuperPodInfo::superDeviceId)
                            .orElse(0L))));
  }

  /** An A2 card for inference has a port that nobody sets up. */
  private boolean mayLackAddress(ChipStatus chip, Addressing addressing) {
    boolean inference =
        host.filter(NodeKeeper.Facts::inference).isPresent()
            || (chip.chip().family().equals(Optional.of(Family.ASCEND_A2))
                && node.machine()
                    .filter(it -> it.groups().size() == it.chips().size())
                    .isPresent());
    return inference && addressing.ip() instanceof Reading.Failed;
  }

  private Optional<String> nodeIp(BoundPod pod) {
    return host.flatMap(NodeKeeper.Facts::ip)
        .or(() -> Optional.of(pod.hostIp()).filter(ip -> !ip.isEmpty()));
  }
}
