package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.vnpu.ChipModel;
import io.npukit.allocator.vnpu.Packing;
import io.npukit.allocator.vnpu.SplitChip;
import io.npukit.allocator.vnpu.Template;
import io.npukit.bridge.volcano.ChipPlanner.Plan;
import io.npukit.bridge.volcano.Identification.Target;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.Placer;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.vnpu.Slice;
import io.npukit.volcano.CoreClaim;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides what a container gets for its cores: a vNPU, or whole chips. The node itself checks the
 * chips' health, and that no core goes to two pods. Pure.
 */
record CorePlanner(NodeSnapshot node, DeviceType type, List<BoundPod> pods, Placer placer) {
  /**
   * The scheduler deletes a pod whose refusal has one of these words, so that it is tried again.
   */
  static final String NO_SLICE = "NPUSegmentFailed";

  static final String NO_CHIP = "NoNPUResource";

  /** Gives a refusal the word that the scheduler looks for, unless it has one. */
  static RefusalException retriable(RefusalException refusal, String word) {
    String message = String.valueOf(refusal.getMessage());
    return message.startsWith(NO_SLICE) || message.startsWith(NO_CHIP)
        ? refusal
        : new RefusalException(word + ": " + message);
  }

  Plan plan(Optional<Target> found, int size) throws RefusalException {
    Target target =
        found.orElseThrow(
            () ->
                refusal(
                    NO_CHIP,
                    "Cores go only to pods that the API server knows, so not to static ones."));
    BoundPod pod = target.pod();
    Optional<Grant> earlier =
        ledger().of(pod.owner(target.container())).filter(grant -> grant.tokens().size() == size);
    if (earlier.isPresent()) {
      Optional<String> template =
          node.slices().stream()
              .filter(it -> it.podUid().equals(pod.kubeletUid()))
              .map(Slice::template)
              .findFirst();
      return new Plan(Map.of(), earlier.get().chips(), false, template);
    }
    String text = pod.annotations().getOrDefault(CoreClaim.RESOURCE, "");
    CoreClaim claim = text.isBlank() ? choose(pod) : parse(pod, text);
    for (PhysicalId chip : ChipSets.ids(claim.chips())) {
      checkUnrecordedUse(pod, chip, claim);
    }
    return claim instanceof CoreClaim.Slice slice
        ? slice(pod, slice, size)
        : whole(pod, claim.chips(), size);
  }

  private Plan slice(BoundPod pod, CoreClaim.Slice claim, int size) throws RefusalException {
    ChipStatus chip = chip(new PhysicalId(claim.chip()));
    ChipModel model =
        model(chip)
            .orElseThrow(
                () ->
                    refusal(
                        NO_SLICE,
                        "No vNPU templates are known for a \""
                            + chip.chip().name()
                            + "\". Ask for whole chips."));
    Template template =
        Template.named(claim.template())
            .filter(model.templates()::contains)
            .orElseThrow(
                () ->
                    refusal(
                        NO_SLICE,
                        "A %s has no template %s. It has %s."
                            .formatted(chip.chip().name(), claim.template(), model.templates())));
    if (template.cores() != size || pod.requested() != size) {
      throw refusal(
          NO_SLICE,
          "The template %s has %d cores, and the pod asks for %d. A pod gets one vNPU, for one container at a time."
              .formatted(template.name(), template.cores(), pod.requested()));
    }
    return new Plan(Map.of(), Set.of(chip.id()), false, Optional.of(template.name()));
  }

  private Plan whole(BoundPod pod, ChipSet claim, int size) throws RefusalException {
    Set<PhysicalId> left = ChipSets.ids(claim);
    for (PhysicalId id : left) {
      chip(id);
    }
    int cores = coresPerChip();
    if (size % cores != 0 || pod.requested() != claim.size() * cores) {
      throw refusal(
          NO_CHIP,
          "The pod claims %d chips of %d cores, and asks for %d cores. Each container must take whole chips."
              .formatted(claim.size(), cores, pod.requested()));
    }
    pod.containers().stream()
        .filter(container -> container.kind() != BoundPod.Kind.INIT)
        .flatMap(container -> ledger().of(pod.owner(container)).stream())
        .forEach(grant -> left.removeAll(grant.chips()));
    return new Plan(
        Map.of(),
        new TreeSet<>(left.stream().limit(size / cores).toList()),
        false,
        Optional.empty());
  }

  /** Chooses for a pod from another scheduler, leaving alone each chip that a pod waits for. */
  private CoreClaim choose(BoundPod pod) throws RefusalException {
    Ledger own = ledger().of(pod.kubeletUid());
    int cores = coresPerChip();
    Optional<Slice> had =
        node.slices().stream().filter(it -> it.podUid().equals(pod.kubeletUid())).findFirst();
    if (had.isPresent()) {
      return new CoreClaim.Slice(had.get().chip().value(), had.get().template());
    }
    if (pod.requested() % cores == 0) {
      Set<PhysicalId> free = new TreeSet<>();
      node.whole().stream()
          .map(ChipStatus::id)
          .filter(id -> !isHeld(id) && !isAwaited(id))
          .forEach(free::add);
      List<PhysicalId> chips =
          placer.choose(node, List.of(free), own.chips(), pod.requested() / cores).chips();
      if (chips.isEmpty()) {
        throw refusal(NO_CHIP, "Too few whole chips are free. Have Volcano schedule the pod.");
      }
      return new CoreClaim.Whole(ChipSets.of(chips));
    }
    return Packing.place(splittable(), pod.requested())
        .map(slot -> new CoreClaim.Slice(slot.chip(), slot.template().name()))
        .orElseThrow(
            () ->
                refusal(
                    NO_SLICE,
                    "No template of "
                        + pod.requested()
                        + " cores fits on any chip. Have Volcano schedule the pod."));
  }

  private List<SplitChip> splittable() {
    List<SplitChip> chips = new ArrayList<>();
    for (ChipStatus chip : node.listed()) {
      List<Template> carved =
          chip.vnpus().stream().flatMap(vnpu -> Template.named(vnpu.template()).stream()).toList();
      boolean usable =
          chip.availability() == Availability.AVAILABLE
              && carved.size() == chip.vnpus().size()
              && !(carved.isEmpty() && isHeld(chip.id()))
              && !isAwaited(chip.id());
      model(chip)
          .filter(model -> usable && model.templates().containsAll(carved))
          .ifPresent(model -> chips.add(SplitChip.of(chip.id().value(), model, carved)));
    }
    return chips;
  }

  /** A running pod that the ledger lacks still has what its annotations say. */
  private void checkUnrecordedUse(BoundPod pod, PhysicalId chip, CoreClaim claim)
      throws RefusalException {
    for (BoundPod other : pods) {
      boolean unrecorded =
          !other.equals(pod)
              && other.wantsChips()
              && other.stage() == PodFacts.Stage.STARTED
              && ledger().of(other.kubeletUid()).isEmpty();
      boolean exclusive = claim instanceof CoreClaim.Whole || other.facts(type).vnpus().isEmpty();
      if (unrecorded && exclusive && other.named(type).contains(chip.value())) {
        throw refusal(NO_CHIP, node.nameOf(chip) + " is in use by the pod " + other.name() + ".");
      }
    }
  }

  private static CoreClaim parse(BoundPod pod, String text) throws RefusalException {
    try {
      return CoreClaim.parse(text);
    } catch (FormatException e) {
      throw refusal(
          NO_SLICE, "The pod " + pod.name() + " has a malformed claim. " + e.getMessage());
    }
  }

  private boolean isHeld(PhysicalId chip) {
    return node.occupancy().held().contains(chip);
  }

  private boolean isAwaited(PhysicalId chip) {
    return pods.stream()
        .anyMatch(
            it ->
                it.wantsChips() && !it.isServed(ledger()) && it.named(type).contains(chip.value()));
  }

  private ChipStatus chip(PhysicalId id) throws RefusalException {
    return node.chip(id)
        .orElseThrow(() -> refusal(NO_CHIP, node.nameOf(id) + " is not on this node."));
  }

  private int coresPerChip() throws RefusalException {
    return node.chips().stream()
        .flatMap(chip -> chip.capacity().stream())
        .flatMap(size -> size.aiCores().toOptional().stream())
        .findFirst()
        .orElseThrow(() -> refusal(NO_CHIP, "The driver has not told how many cores a chip has."));
  }

  private static Optional<ChipModel> model(ChipStatus chip) {
    return chip.capacity()
        .flatMap(
            size ->
                size.aiCores()
                    .toOptional()
                    .flatMap(
                        cores ->
                            ChipModel.of(
                                chip.chip().name(),
                                cores,
                                size.hbmMegabytes()
                                    .toOptional()
                                    .map(OptionalInt::of)
                                    .orElse(OptionalInt.empty()))));
  }

  private Ledger ledger() {
    return node.occupancy().ledger();
  }

  private static RefusalException refusal(String word, String message) {
    return new RefusalException(word + ": " + message);
  }
}
