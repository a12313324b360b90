package io.npukit.bridge.kubelet;

import static java.util.stream.Collectors.toSet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.kubelet.ContainerDevices;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.KubeletCheckpoint;
import io.npukit.kubelet.PodDevices;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The kubelet's records in the ledger's terms, whatever flags the plugin of the time had. Pure. */
record KubeletRecords(Catalogue catalogue) {
  List<Holding> holdings(List<KubeletCheckpoint.Entry> entries) {
    return entries.stream().flatMap(entry -> holding(entry).stream()).toList();
  }

  ListedPod listed(PodDevices pod) {
    Map<String, Set<Token>> tokens = new HashMap<>();
    for (ContainerDevices container : pod.devices()) {
      Set<Token> held = catalogue.tokens(container.resourceName(), container.deviceIds());
      if (!held.isEmpty()) {
        tokens.computeIfAbsent(container.container(), unused -> new HashSet<>()).addAll(held);
      }
    }
    return new ListedPod(new PodName(pod.namespace(), pod.name()), tokens);
  }

  private Optional<Holding> holding(KubeletCheckpoint.Entry entry) {
    return Optional.of(catalogue.tokens(entry.resourceName(), entry.deviceIds()))
        .filter(tokens -> !tokens.isEmpty())
        .map(
            tokens ->
                new Holding(
                    new Owner(entry.podUid(), entry.container()),
                    tokens,
                    entry.answer().flatMap(KubeletRecords::chipsIn)));
  }

  private static Optional<Set<PhysicalId>> chipsIn(ContainerGrant answer) {
    return AnsweredDevices.in(answer)
        .map(all -> all.stream().map(AnsweredDevices.Given::chip).collect(toSet()));
  }
}
