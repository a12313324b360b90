package io.npukit.node;

import io.npukit.allocator.Machine;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Vnpu;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.reset.ResetStatus;
import io.npukit.node.vnpu.Slice;
import io.npukit.node.vnpu.SliceRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The node at one moment. Immutable.
 *
 * @param driver whether the driver works
 * @param product what the node is, once a chip of a known family has been seen
 * @param setup what containers need; present whenever the product is
 * @param gaps the cards and chips that the driver cannot describe yet, in words
 * @param chips every chip seen since the start, in order of physical ID
 * @param surveyed whether the product is known and each of its chips has been polled
 * @param occupancy who holds the chips
 * @param slices the vNPUs that are ours, in order of ID
 */
public record NodeSnapshot(
    DriverStatus driver,
    Optional<Product> product,
    Optional<ContainerSetup> setup,
    List<String> gaps,
    List<ChipStatus> chips,
    boolean surveyed,
    Occupancy occupancy,
    List<Slice> slices) {

  /** Copies the lists. */
  public NodeSnapshot {
    gaps = List.copyOf(gaps);
    chips = List.copyOf(chips);
    slices = List.copyOf(slices);
  }

  /** Returns the chips that Kubernetes is told of, healthy or not. */
  public List<ChipStatus> listed() {
    return chips.stream().filter(chip -> chip.availability() != Availability.UNLISTED).toList();
  }

  /** Returns those of the listed chips that are not split into vNPUs. */
  public List<ChipStatus> whole() {
    return listed().stream()
        .filter(chip -> chip.vnpus().isEmpty())
        .filter(chip -> slices.stream().noneMatch(slice -> slice.chip().equals(chip.id())))
        .toList();
  }

  /**
   * Returns a chip's vNPUs, but for those that were made for a pod and are not for others to take.
   */
  public List<Vnpu> staticVnpus(ChipStatus chip) {
    return chip.vnpus().stream()
        .filter(vnpu -> slices.stream().noneMatch(slice -> slice.is(vnpu)))
        .toList();
  }

  /**
   * Returns whether a reset or the end of a vNPU may be waiting for the kubelet's records, which
   * are then worth reading often.
   */
  public boolean awaitsIdleness() {
    return chips.stream()
            .flatMap(chip -> chip.reset().stream())
            .anyMatch(reset -> reset.stage() != ResetStatus.Stage.GIVEN_UP)
        || slices.stream().anyMatch(slice -> !SliceRules.isAssigned(slice, occupancy));
  }

  /** Returns whether a pod's vNPU has yet to be made again, as after a reboot. */
  public boolean awaitsRestoring() {
    return slices.stream()
        .filter(slice -> SliceRules.isAssigned(slice, occupancy))
        .anyMatch(
            slice ->
                chip(slice.chip())
                    .filter(it -> it.vnpus().stream().noneMatch(slice::is))
                    .isPresent());
  }

  /** Returns the chip with this ID, if the node has ever had one. */
  public Optional<ChipStatus> chip(PhysicalId id) {
    return chips.stream().filter(chip -> chip.id().equals(id)).findFirst();
  }

  /** Returns the vendor's name for a chip, such as {@code Ascend910-3}. */
  public String nameOf(PhysicalId id) {
    return product.map(Product::deviceType).orElse("chip") + "-" + id.value();
  }

  /** Returns why a chip cannot be given to a container, in words that name it. */
  public Optional<String> whyUnfit(PhysicalId id) {
    Optional<ChipStatus> chip = chip(id);
    return chip.isEmpty()
        ? Optional.of(nameOf(id) + " is not on this node")
        : chip.filter(it -> it.availability() != Availability.AVAILABLE)
            .map(it -> nameOf(id) + " takes no new work: " + it.reason());
  }

  /** Returns why a chip cannot be given to a container as a whole. */
  public Optional<String> whyUnfitWhole(PhysicalId id) {
    return whyUnfit(id)
        .or(
            () ->
                whole().stream().anyMatch(chip -> chip.id().equals(id))
                    ? Optional.empty()
                    : Optional.of(nameOf(id) + " is split into vNPUs"));
  }

  /** Returns the chips' wiring and NUMA nodes, for the allocator; present with the product. */
  public Optional<Machine> machine() {
    return product.map(
        known -> withNumaNodes(known.wire(chips.stream().map(ChipStatus::chip).toList())));
  }

  private Machine withNumaNodes(Machine machine) {
    Map<Integer, Integer> numaNodes = new HashMap<>();
    for (ChipStatus chip : chips) {
      if (machine.chips().contains(chip.id().value())) {
        chip.numaNode().ifPresent(node -> numaNodes.put(chip.id().value(), node));
      }
    }
    return machine.withNumaNodes(numaNodes);
  }
}
