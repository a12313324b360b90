package io.npukit.bridge.kubelet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.kubelet.ContainerDevices;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.DeviceNode;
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
import java.util.stream.Stream;

/** The kubelet's records in the ledger's terms. Pure. */
record KubeletRecords(DeviceNames names) {
  List<Holding> holdings(List<KubeletCheckpoint.Entry> entries) {
    return entries.stream()
        .filter(entry -> entry.resourceName().equals(names.resource()))
        .map(
            entry ->
                new Holding(
                    new Owner(entry.podUid(), entry.container()),
                    names.tokens(entry.deviceIds()),
                    entry.answer().flatMap(this::chipsIn)))
        .filter(holding -> !holding.tokens().isEmpty())
        .toList();
  }

  ListedPod listed(PodDevices pod) {
    Map<String, Set<Token>> tokens = new HashMap<>();
    for (ContainerDevices container : pod.devices()) {
      Set<Token> held = names.tokens(container.deviceIds());
      if (container.resourceName().equals(names.resource()) && !held.isEmpty()) {
        tokens.put(container.container(), held);
      }
    }
    return new ListedPod(new PodName(pod.namespace(), pod.name()), tokens);
  }

  /** Reads the chips back from an answer of ours or the vendor's, whatever its way to inject. */
  private Optional<Set<PhysicalId>> chipsIn(ContainerGrant answer) {
    Stream<String> cdiNames =
        Stream.concat(
            answer.cdiDevices().stream(),
            answer.annotations().values().stream().flatMap(list -> Stream.of(list.split(","))));
    return after("/dev/davinci", answer.deviceNodes().stream().map(DeviceNode::hostPath))
        .or(() -> after(KubeletViews.CDI_KIND + "=", cdiNames))
        .or(
            () ->
                after(
                    "",
                    Stream.of(answer.env().getOrDefault("ASCEND_VISIBLE_DEVICES", "").split(","))));
  }

  private Optional<Set<PhysicalId>> after(String prefix, Stream<String> texts) {
    Set<PhysicalId> chips = new HashSet<>();
    texts
        .filter(text -> text.startsWith(prefix))
        .forEach(
            text ->
                names
                    .parse(names.type() + "-" + text.substring(prefix.length()))
                    .ifPresent(chips::add));
    return chips.isEmpty() ? Optional.empty() : Optional.of(chips);
  }
}
