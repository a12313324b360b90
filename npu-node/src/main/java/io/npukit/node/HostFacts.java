package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * What the host's file system showed.
 *
 * @param deviceNodes the names in {@code /dev}
 * @param driverFiles those of the products' driver files that exist, by their path on the host
 * @param numaNodes each chip's NUMA node, where the kernel knows it
 */
record HostFacts(
    Set<String> deviceNodes, Set<String> driverFiles, Map<PhysicalId, Integer> numaNodes) {
  static final HostFacts NONE = new HostFacts(Set.of(), Set.of(), Map.of());

  HostFacts {
    deviceNodes = Set.copyOf(deviceNodes);
    driverFiles = Set.copyOf(driverFiles);
    numaNodes = Map.copyOf(numaNodes);
  }

  /** Each chip has a block of 16 vNPU IDs, from 100 up. */
  boolean showsVnpuOf(PhysicalId chip, IntPredicate counts) {
    int first = 100 + 16 * chip.value();
    for (String node : deviceNodes) {
      if (node.startsWith("vdavinci")
          && IntStream.range(first, first + 16)
              .anyMatch(id -> node.equals("vdavinci" + id) && counts.test(id))) {
        return true;
      }
    }
    return false;
  }
}
