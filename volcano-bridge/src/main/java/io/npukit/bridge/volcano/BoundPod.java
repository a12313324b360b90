package io.npukit.bridge.volcano;

import static java.util.stream.Collectors.toSet;

import io.npukit.allocator.ChipSet;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.PodName;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.PodAnnotations;
import io.npukit.volcano.VnpuName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The little that we keep of a pod on this node.
 *
 * @param uid the object's UID
 * @param kubeletUid the kubelet's, which differs for the mirror of a static pod
 * @param created an RFC 3339 time in UTC, which sorts as text
 * @param containers those that ask for chips or cores, in the order in which the kubelet serves
 *     them
 * @param annotations those of the protocol
 * @param pinned whether a container takes its chips from the claim through the downward API, so
 *     that the claim decides what it uses, whatever it was given
 * @param running those of these containers that its status shows running
 */
record BoundPod(
    String uid,
    String kubeletUid,
    PodName name,
    String created,
    PodFacts.Stage stage,
    boolean deleting,
    List<Container> containers,
    Map<String, String> annotations,
    boolean pinned,
    String hostIp,
    Unit unit,
    Set<String> running) {

  /** What the pod asks for. */
  enum Unit {
    NOTHING,
    CHIP,
    CORE,
    /** Something that the kubelet alone picks, such as a static vNPU. It has no containers here. */
    OTHER
  }

  enum Kind {
    /** Ends before the next starts, which inherits its chips. */
    INIT,
    /** An init container that goes on running. */
    SIDECAR,
    APP
  }

  record Container(String name, Kind kind, int chips) {}

  BoundPod {
    containers = List.copyOf(containers);
    annotations = Map.copyOf(annotations);
    running = Set.copyOf(running);
  }

  boolean usesNpus() {
    return unit != Unit.NOTHING;
  }

  boolean isMirror() {
    return !uid.equals(kubeletUid);
  }

  /** Returns the entries of an annotation that is a list. */
  Set<String> words(String key) {
    return new HashSet<>(List.of(annotations.getOrDefault(key, "").split(",")));
  }

  boolean wantsChips() {
    return stage != PodFacts.Stage.ENDED && !containers.isEmpty();
  }

  Owner owner(Container container) {
    return new Owner(kubeletUid, container.name());
  }

  /** Returns the most chips that it needs at one time, as Kubernetes counts them. */
  int requested() {
    int running = 0;
    int peak = 0;
    for (Container container : containers) {
      peak = Math.max(peak, running + container.chips());
      running += container.kind() == Kind.INIT ? 0 : container.chips();
    }
    return peak;
  }

  /** Returns whether some release of Volcano would claim this many chips for it. */
  boolean fitsClaimOf(int count) {
    return count == requested()
        || count == sum(Kind.APP)
        || count == sum(Kind.APP) + sum(Kind.SIDECAR);
  }

  /** Returns whether the ledger has chips for it, and for each container that goes on running. */
  boolean isServed(Ledger ledger) {
    return !ledger.of(kubeletUid).isEmpty()
        && containers.stream()
            .allMatch(it -> it.kind() == Kind.INIT || ledger.of(owner(it)).isPresent());
  }

  ChipSet named(DeviceType type) {
    return PodAnnotations.named(type, annotations);
  }

  ChipSet namedIn(DeviceType type, String key) {
    return PodAnnotations.named(type, Map.of(type.resource(), annotations.getOrDefault(key, "")));
  }

  PodFacts facts(DeviceType type) {
    ChipSet real = namedIn(type, PodAnnotations.REAL);
    return new PodFacts(
        kubeletUid,
        name,
        stage,
        requested(),
        ChipSets.ids(named(type)),
        ChipSets.ids(real.isEmpty() ? named(type) : real),
        words(PodAnnotations.REAL).stream()
            .flatMap(word -> VnpuName.parse(word).stream())
            .filter(vnpu -> VnpuId.isValid(vnpu.id()))
            .map(vnpu -> new VnpuId(vnpu.id()))
            .collect(toSet()));
  }

  private int sum(Kind kind) {
    return containers.stream().filter(it -> it.kind() == kind).mapToInt(Container::chips).sum();
  }
}
