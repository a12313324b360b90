package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import java.util.List;
import java.util.Optional;

/**
 * What a container is given.
 *
 * @param chips in the order in which it is told of them
 * @param vnpu if present, it gets only this vNPU of its one chip
 */
public record Allocation(List<PhysicalId> chips, Optional<VnpuId> vnpu) {
  /** Copies the chips. */
  public Allocation {
    chips = List.copyOf(chips);
  }

  /** Returns an allocation of whole chips. */
  public static Allocation of(List<PhysicalId> chips) {
    return new Allocation(chips, Optional.empty());
  }
}
