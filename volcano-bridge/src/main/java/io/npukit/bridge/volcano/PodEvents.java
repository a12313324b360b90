package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.kube.KubeEvent;
import io.npukit.node.ChipStatus;
import io.npukit.node.Fault;
import io.npukit.node.FaultLevel;
import io.npukit.node.Hold;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Tenant;
import io.npukit.volcano.DeviceType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a workload's owner should hear of its chips, as Events on its own pod. Pure. */
final class PodEvents {
  private static final String ILLEGAL_PLACEMENT = "NPUIllegalPlacement";

  /** One piece of news. It is told once, when it first holds. */
  record News(String podUid, PodName pod, String reason, String action, String message) {
    boolean isOfPlacement() {
      return reason.equals(ILLEGAL_PLACEMENT);
    }

    KubeEvent at(Instant now) {
      return new KubeEvent(
          pod.namespace(),
          new KubeEvent.ObjectRef(
              "Pod", Optional.of(pod.namespace()), pod.name(), Optional.of(podUid)),
          true,
          reason,
          action,
          message,
          now);
    }
  }

  private PodEvents() {}

  /** Returns all that holds now of the live pods. */
  static Set<News> of(NodeSnapshot node, DeviceType type, List<BoundPod> pods) {
    Set<News> news = new HashSet<>();
    for (BoundPod pod : pods) {
      for (Grant grant : node.occupancy().ledger().of(pod.kubeletUid()).grants()) {
        illegalPlacement(node, type, pod, grant).ifPresent(news::add);
        grant.chips().stream()
            .flatMap(id -> node.chip(id).stream())
            .forEach(chip -> news.addAll(faults(type, pod, chip)));
      }
    }
    return news;
  }

  /** Returns all that holds now of the pods with ResourceClaims. */
  static Set<News> ofClaims(
      NodeSnapshot node, DeviceType type, List<BoundPod> pods, Set<Tenant> tenants) {
    Set<News> news = new HashSet<>();
    for (Tenant tenant : tenants) {
      for (BoundPod pod : pods) {
        if (pod.name().equals(tenant.pod())) {
          node.chip(tenant.chip()).ifPresent(chip -> news.addAll(faults(type, pod, chip)));
        }
      }
    }
    return news;
  }

  private static List<News> faults(DeviceType type, BoundPod pod, ChipStatus chip) {
    String name = type.chipName(chip.id().value());
    List<News> news = new ArrayList<>();
    for (Fault fault : chip.faults()) {
      if (fault.level().compareTo(FaultLevel.HARMLESS) > 0) {
        String text =
            fault.isLinkDown()
                ? "%s has no network link (fault %s): check the port with hccn_tool."
                    .formatted(name, fault.code())
                : name + " has " + fault.describe() + ".";
        news.add(new News(pod.uid(), pod.name(), "NPUFault", fault.level().vendorName(), text));
      }
    }
    if (chip.holds().contains(Hold.SEPARATED)) {
      news.add(
          new News(
              pod.uid(),
              pod.name(),
              "NPUSeparated",
              FaultLevel.MANUALLY_SEPARATE.vendorName(),
              name + " is out of use until an admin releases it. Move the job to other chips."));
    }
    return news;
  }

  private static Optional<News> illegalPlacement(
      NodeSnapshot node, DeviceType type, BoundPod pod, Grant grant) {
    ChipSet chips = ChipSets.of(grant.chips());
    return node.machine()
        .filter(
            machine ->
                grant.isOfWholeChips()
                    && machine.chips().containsAll(chips)
                    && !machine.isLegal(chips))
        .map(
            machine ->
                new News(
                    pod.uid(),
                    pod.name(),
                    ILLEGAL_PLACEMENT,
                    "Allocate",
                    "%s cannot all talk to each other on this node, which is wired as %s, so collective operations may fail. Ask for a legal number of chips, or run the pod where a legal set is free."
                        .formatted(type.join(chips), machine.groups())));
  }
}
