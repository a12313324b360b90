package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.SuperPodInfo;
import io.npukit.node.Addressing;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.PodConfiguration;
import io.npukit.volcano.PodConfiguration.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** A pod's annotation for the rank table. Pure. */
record PodConfigurations(
    NodeSnapshot node,
    DeviceType type,
    Optional<NodeKeeper.Facts> host,
    PublishSettings.ServerId serverId) {
  private static final String VNPU_ADDRESS = "127.0.0.1";

  /**
   * Returns the annotation's new value. Empty if the pod has the right one or takes none, and until
   * all of it is known: a rank table is built once, from what is there first.
   */
  Optional<String> forChips(BoundPod pod, ChipSet chips) {
    List<Device> devices = new ArrayList<>();
    for (PhysicalId id : ChipSets.ids(chips)) {
      node.chip(id).flatMap(this::device).ifPresent(devices::add);
    }
    return devices.size() == chips.size() ? change(pod, devices) : Optional.empty();
  }

  /** A vNPU goes by its chip's ID, and has no address of its own. */
  Optional<String> forVnpusOf(BoundPod pod, List<Integer> chips) {
    return change(
        pod,
        chips.stream()
            .distinct()
            .map(id -> new Device(id, VNPU_ADDRESS, OptionalLong.empty()))
            .toList());
  }

  /** Returns whether a pod's configuration waits for the node's address. */
  boolean lacksNodeIp(BoundPod pod) {
    return isTaken()
        && pod.wantsChips()
        && !pod.annotations().containsKey(type.configurationKey())
        && nodeIp(pod).isEmpty();
  }

  private Optional<String> change(BoundPod pod, List<Device> devices) {
    return nodeIp(pod)
        .filter(ip -> isTaken() && !isConfigured(pod, devices))
        .map(
            ip ->
                new PodConfiguration(
                        pod.name().name(),
                        serverId == PublishSettings.ServerId.POD_UID ? pod.uid() : ip,
                        Optional.of(ip),
                        OptionalInt.of(ChipViews.slot(node).superPodId()),
                        devices)
                    .toJson());
  }

  /** Only these chips run jobs with a rank table. */
  private boolean isTaken() {
    return type.name().equals("Ascend910") || NodeLabels.hasOnlyDuoCards(node);
  }

  private boolean isConfigured(BoundPod pod, List<Device> devices) {
    try {
      PodConfiguration present =
          PodConfiguration.parse(pod.annotations().getOrDefault(type.configurationKey(), ""));
      // A copy of another pod's manifest has that pod's name here.
      return present.podName().equals(pod.name().name())
          && ids(present.devices()).equals(ids(devices));
    } catch (FormatException e) {
      return false;
    }
  }

  private static List<Integer> ids(List<Device> devices) {
    return devices.stream().map(Device::id).sorted().toList();
  }

  private Optional<Device> device(ChipStatus chip) {
    return chip.addressing()
        .filter(addressing -> addressing.isSettled() || mayLackAddress(chip, addressing))
        .map(
            addressing ->
                new Device(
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
