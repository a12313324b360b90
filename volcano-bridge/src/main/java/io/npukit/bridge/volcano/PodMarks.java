package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.vnpu.Template;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Token;
import io.npukit.node.vnpu.Slice;
import io.npukit.volcano.CoreClaim;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.PodAnnotations;
import io.npukit.volcano.VnpuName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The annotations that a served pod lacks, or has wrong. Those that are right stay. Pure. */
record PodMarks(
    NodeSnapshot node,
    DeviceType type,
    Optional<NodeKeeper.Facts> host,
    PublishSettings.ServerId serverId) {

  Map<String, String> changes(BoundPod pod) {
    if (pod.deleting()) {
      // The API server may end such a patch by deleting the pod, by name, when another has it.
      return Map.of();
    }
    Ledger own = node.occupancy().ledger().of(pod.kubeletUid());
    Set<Token> tokens = own.pairs().keySet();
    if (tokens.stream().anyMatch(Token::isPart)) {
      return ofStaticVnpus(pod, tokens);
    }
    // Fewer tokens than it needs show that the ledger lacks its init container.
    if (!pod.wantsChips() || !pod.isServed(own) || tokens.size() < pod.requested()) {
      return Map.of();
    }
    Map<String, String> changes = new TreeMap<>();
    if (pod.unit() != BoundPod.Unit.CORE) {
      addWholeChips(pod, own, changes);
    } else if (!addCores(pod, own, changes)) {
      return Map.of();
    }
    List<String> ids = latestTokens(pod, own).stream().map(this::deviceId).toList();
    list(pod, PodAnnotations.KUBELET_IDS, ids, changes);
    if (!PodAnnotations.isServed(pod.annotations())) {
      changes.put(PodAnnotations.PREDICATE_TIME, PodAnnotations.SERVED);
    }
    return changes;
  }

  PodConfigurations configurations() {
    return new PodConfigurations(node, type, host, serverId);
  }

  private Map<String, String> ofStaticVnpus(BoundPod pod, Set<Token> tokens) {
    List<Integer> ids =
        tokens.stream().filter(it -> it.kind() == Token.Kind.VNPU).map(Token::number).toList();
    return configurations()
        .forVnpusOf(pod, ids)
        .filter(json -> !ids.isEmpty() && type.name().equals("Ascend910"))
        .map(json -> Map.of(type.configurationKey(), json))
        .orElse(Map.of());
  }

  private void addWholeChips(BoundPod pod, Ledger own, Map<String, String> changes) {
    ChipSet claim = pod.namedIn(type, type.resource());
    // A new claim would move such a pod to other chips when its container restarts.
    ChipSet chips = pod.pinned() && !claim.isEmpty() ? claim : ChipSets.of(own.chips());
    if (!claim.equals(chips)) {
      changes.put(type.resource(), type.join(chips));
    }
    addChips(pod, chips, chips.minus(initOnly(pod, own)), changes);
  }

  /** Returns false while the pod's vNPU is being made, or has yet to be taken over. */
  private boolean addCores(BoundPod pod, Ledger own, Map<String, String> changes) {
    Optional<Slice> slice =
        node.slices().stream().filter(it -> it.podUid().equals(pod.kubeletUid())).findFirst();
    if (slice.isEmpty()) {
      ChipSet chips = ChipSets.of(own.chips());
      if (pod.requested() != ChipViews.coresOf(node, chips)) {
        return false;
      }
      list(pod, CoreClaim.RESOURCE, List.of(new CoreClaim.Whole(chips).text().split(",")), changes);
      addChips(pod, chips, chips, changes);
      return true;
    }
    Slice made = slice.get();
    Optional<Template> template = Template.named(made.template()).filter(it -> made.made());
    if (template.isPresent()) {
      int chip = made.chip().value();
      VnpuName name =
          new VnpuName(type.name(), template.get().suffix(), made.id().value(), chip, made.group());
      list(
          pod,
          CoreClaim.RESOURCE,
          List.of(new CoreClaim.Slice(chip, made.template()).text()),
          changes);
      list(pod, PodAnnotations.REAL, List.of(name.text()), changes);
      configurations()
          .forVnpusOf(pod, List.of(chip))
          .ifPresent(json -> changes.put(type.configurationKey(), json));
    }
    return template.isPresent();
  }

  private void addChips(BoundPod pod, ChipSet chips, ChipSet working, Map<String, String> changes) {
    list(pod, PodAnnotations.REAL, chips.toList().stream().map(type::chipName).toList(), changes);
    configurations()
        .forChips(pod, working)
        .ifPresent(json -> changes.put(type.configurationKey(), json));
  }

  private static void list(
      BoundPod pod, String key, List<String> words, Map<String, String> changes) {
    Set<String> wanted = new TreeSet<>(words);
    if (!pod.words(key).equals(wanted)) {
      changes.put(key, String.join(",", wanted));
    }
  }

  private String deviceId(Token token) {
    return token.kind() == Token.Kind.CORE
        ? "npu-core-" + token.number()
        : type.chipName(token.number());
  }

  private static List<Token> latestTokens(BoundPod pod, Ledger own) {
    return pod.containers().stream()
        .flatMap(container -> own.of(pod.owner(container)).stream())
        .flatMap(grant -> grant.tokens().stream())
        .toList();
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
}
