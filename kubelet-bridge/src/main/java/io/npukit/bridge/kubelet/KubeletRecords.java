package io.npukit.bridge.kubelet;

import static java.util.stream.Collectors.toSet;

import io.npukit.dcmi.Family;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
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
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The kubelet's records in the ledger's terms, whatever flags the plugin of the time had. Pure. */
record KubeletRecords(Catalogue catalogue) {
  private static final int CHIPS_WITH_VNPUS = 64;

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

  /** Reads the chips back from an answer of ours or the vendor's, whatever its way to inject. */
  private static Optional<Set<PhysicalId>> chipsIn(ContainerGrant answer) {
    List<String> paths = answer.deviceNodes().stream().map(DeviceNode::hostPath).toList();
    List<String> cdiNames =
        Stream.concat(
                answer.cdiDevices().stream(),
                answer.annotations().values().stream().flatMap(list -> Stream.of(list.split(","))))
            .toList();
    List<String> visible =
        List.of(answer.env().getOrDefault(KubeletViews.VISIBLE_DEVICES, "").split(","));
    boolean virtual =
        answer.env().getOrDefault(KubeletViews.RUNTIME_OPTIONS, "").contains(KubeletViews.VIRTUAL);
    String cdi = KubeletViews.CDI_KIND + "=";
    return after(KubeletViews.VNPU_NODE, paths, KubeletRecords::chipOfVnpu)
        .or(() -> after("/dev/davinci", paths, DeviceNames::chip))
        .or(() -> after(cdi + KubeletViews.CDI_VNPU, cdiNames, KubeletRecords::chipOfVnpu))
        .or(() -> after(cdi, cdiNames, DeviceNames::chip))
        .or(() -> after("", visible, virtual ? KubeletRecords::chipOfVnpu : DeviceNames::chip));
  }

  private static Optional<Set<PhysicalId>> after(
      String prefix, List<String> texts, IntFunction<Optional<PhysicalId>> chipOf) {
    Set<PhysicalId> chips =
        texts.stream()
            .filter(text -> text.startsWith(prefix))
            .map(text -> text.substring(prefix.length()))
            .filter(number -> number.matches("0|[1-9][0-9]{0,3}"))
            .flatMap(number -> chipOf.apply(Integer.parseInt(number)).stream())
            .collect(toSet());
    return chips.isEmpty() ? Optional.empty() : Optional.of(chips);
  }

  /** Each chip has its own range of IDs, of which an A2 can use all. */
  private static Optional<PhysicalId> chipOfVnpu(int id) {
    return IntStream.range(0, CHIPS_WITH_VNPUS)
        .mapToObj(PhysicalId::new)
        .filter(
            chip ->
                VnpuId.slotsOf(chip, Family.ASCEND_A2).stream().anyMatch(it -> it.value() == id))
        .findFirst();
  }
}
