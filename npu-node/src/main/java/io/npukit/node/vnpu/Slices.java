package io.npukit.node.vnpu;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All vNPUs that are ours.
 *
 * @param all in order of ID
 * @param recordedAt when each was recorded, or found in the stored state
 */
public record Slices(List<Slice> all, Map<VnpuId, Instant> recordedAt) {
  /** Copies the collections. */
  public Slices {
    all = all.stream().sorted(Comparator.comparing(Slice::id)).toList();
    recordedAt = Map.copyOf(recordedAt);
  }

  /** Takes up stored slices. */
  public static Slices of(List<Slice> stored, Instant now) {
    Map<VnpuId, Instant> times = new HashMap<>();
    stored.forEach(slice -> times.put(slice.id(), now));
    return new Slices(stored, times);
  }

  /** Returns those on one chip. */
  public List<Slice> on(PhysicalId chip) {
    return all.stream().filter(slice -> slice.chip().equals(chip)).toList();
  }

  /** Returns a pod's slice; it has at most one. */
  public Optional<Slice> ofPod(String podUid) {
    return all.stream().filter(slice -> slice.podUid().equals(podUid)).findFirst();
  }

  /** Adds a slice, or replaces the one with its ID. One that is not made counts as new. */
  public Slices with(Slice slice, Instant now) {
    List<Slice> next = new ArrayList<>(without(slice.id()).all());
    next.add(slice);
    Map<VnpuId, Instant> times = new HashMap<>(recordedAt);
    times.merge(slice.id(), now, (first, latest) -> slice.made() ? first : latest);
    return new Slices(next, times);
  }

  /** Forgets a slice. */
  public Slices without(VnpuId id) {
    Map<VnpuId, Instant> times = new HashMap<>(recordedAt);
    times.remove(id);
    return new Slices(all.stream().filter(slice -> !slice.id().equals(id)).toList(), times);
  }
}
