package io.npukit.bridge.kubelet;

import static java.util.stream.Collectors.toSet;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.npukit.bridge.kubelet.AnsweredDevices.Given;
import io.npukit.kubelet.ContainerDevices;
import io.npukit.kubelet.KubeletCheckpoint;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Tenant;
import io.npukit.node.ledger.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Names the containers on each chip from the kubelet's records alone. Under Volcano or HAMi the
 * kubelet's IDs do not tell the chip, but the plugin's answer in its checkpoint does. Pure.
 *
 * @param checkpoint empty if it cannot be read
 */
record TenantRecords(Catalogue catalogue, Optional<List<KubeletCheckpoint.Entry>> checkpoint) {
  Set<Tenant> of(List<ContainerDevices> listing) {
    Set<Tenant> tenants = new HashSet<>();
    for (ContainerDevices held : listing) {
      PodName pod = new PodName(held.namespace(), held.pod());
      devicesOf(held)
          .forEach(it -> tenants.add(new Tenant(pod, held.container(), it.chip(), it.vnpu())));
    }
    return Set.copyOf(tenants);
  }

  /** While a checkpoint is away, its old answers hold only for the pods that they were read for. */
  static Set<Tenant> stillListed(Set<Tenant> known, List<ContainerDevices> listing) {
    Set<PodName> pods =
        listing.stream().map(held -> new PodName(held.namespace(), held.pod())).collect(toSet());
    return known.stream().filter(it -> pods.contains(it.pod())).collect(toUnmodifiableSet());
  }

  private Set<Given> devicesOf(ContainerDevices held) {
    if (checkpoint.isEmpty()) {
      return byIds(held);
    }
    Set<Set<Given>> answers =
        checkpoint.get().stream()
            .filter(entry -> isOf(held, entry))
            .map(entry -> entry.answer().flatMap(AnsweredDevices::in).orElseGet(() -> byIds(held)))
            .collect(toSet());
    // With none the kubelet has yet to write it, and of two that differ one is an ended pod's.
    return answers.size() == 1 ? answers.iterator().next() : Set.of();
  }

  /** The checkpoint has no names of pods, and pod resources have no UIDs. */
  private static boolean isOf(ContainerDevices held, KubeletCheckpoint.Entry entry) {
    return entry.container().equals(held.container())
        && entry.resourceName().equals(held.resourceName())
        && Set.copyOf(entry.deviceIds()).equals(Set.copyOf(held.deviceIds()));
  }

  private Set<Given> byIds(ContainerDevices held) {
    return catalogue.tokens(held.resourceName(), held.deviceIds()).stream()
        .filter(token -> token.kind() != Token.Kind.CORE)
        .map(token -> new Given(token.namesake(), token.vnpu()))
        .collect(toSet());
  }
}
