package io.npukit.kubelet;

import java.util.OptionalInt;

/**
 * One unit of a resource that a pod can ask for.
 *
 * @param id unique within the resource. It must survive a reboot, because the kubelet fails pods
 *     whose recorded IDs are gone
 * @param healthy whether new pods may get it; a pod that has it already is not evicted
 * @param numaNode a hint for the Topology Manager; give it for all of a resource's devices or none
 */
public record Device(String id, boolean healthy, OptionalInt numaNode) {
  public Device {
    if (id.isBlank()) {
      throw new IllegalArgumentException("A device ID must not be blank");
    }
    if (numaNode.orElse(0) < 0) {
      throw new IllegalArgumentException(
          "The NUMA node of device %s is %d. Give 0 or more, or none if it is unknown."
              .formatted(Text.quote(id), numaNode.getAsInt()));
    }
  }

  /** A device without a NUMA hint. */
  public Device(String id, boolean healthy) {
    this(id, healthy, OptionalInt.empty());
  }
}
