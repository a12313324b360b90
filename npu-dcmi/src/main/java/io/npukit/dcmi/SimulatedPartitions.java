package io.npukit.dcmi;

import java.util.List;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * The vNPUs of one chip of a {@link SimulatedDriver}. Cores and AI CPUs limit them; groups are
 * recorded and limit nothing. Not thread-safe.
 */
final class SimulatedPartitions {
  private record Template(String name, int cores, int aiCpus) {}

  private record Slice(Vnpu vnpu, Template template) {}

  private static final int GROUPS_ON_310P = 4;

  private final SimulatedMachine machine;
  private final List<VnpuId> slots;
  private final SortedMap<VnpuId, Slice> slices = new TreeMap<>();

  SimulatedPartitions(SimulatedMachine machine, PhysicalId chip) {
    this.machine = machine;
    this.slots = VnpuId.slotsOf(chip, machine.family());
  }

  List<Vnpu> list() {
    return slices.values().stream().map(Slice::vnpu).toList();
  }

  Reading<Vnpu> create(VnpuId id, String name, OptionalInt group) {
    Template template =
        templates().stream().filter(it -> it.name().equals(name)).findAny().orElse(null);
    boolean grouped = machine.family() == Family.ASCEND_310P;
    if (template == null
        || !slots.contains(id)
        || slices.containsKey(id)
        || group.orElse(0) < 0
        || (grouped && group.orElse(0) >= GROUPS_ON_310P)) {
      return new Reading.Failed<>(VnpuBinding.CREATE, ReturnCode.BAD_ARGUMENT);
    }
    if (taken(Template::cores) + template.cores() > machine.aiCores()
        || taken(Template::aiCpus) + template.aiCpus() > aiCpus()) {
      return new Reading.Failed<>(VnpuBinding.CREATE, ReturnCode.INTERNAL_ERROR);
    }
    OptionalInt chosen = grouped ? OptionalInt.of(group.orElse(freeGroup())) : OptionalInt.empty();
    Vnpu vnpu = new Vnpu(id, name, chosen, false);
    slices.put(id, new Slice(vnpu, template));
    return new Reading.Value<>(vnpu);
  }

  Reading<Boolean> destroy(VnpuId id) {
    Slice slice = slices.get(id);
    if (slice == null) {
      return new Reading.Failed<>(VnpuBinding.DESTROY, ReturnCode.NO_SUCH_DEVICE);
    }
    if (slice.vnpu().usedByContainer()) {
      return new Reading.Failed<>(VnpuBinding.DESTROY, ReturnCode.IN_USE);
    }
    slices.remove(id);
    return new Reading.Value<>(true);
  }

  void setUsed(VnpuId id, boolean used) {
    Slice slice = slices.get(id);
    if (slice == null) {
      throw new IllegalArgumentException("The chip has no vNPU " + id.value());
    }
    Vnpu vnpu = slice.vnpu();
    slices.put(id, new Slice(new Vnpu(id, vnpu.template(), vnpu.group(), used), slice.template()));
  }

  void clear() {
    slices.clear();
  }

  private int taken(ToIntFunction<Template> resource) {
    return slices.values().stream().map(Slice::template).mapToInt(resource).sum();
  }

  private int freeGroup() {
    return IntStream.range(0, GROUPS_ON_310P)
        .filter(group -> list().stream().noneMatch(it -> it.group().equals(OptionalInt.of(group))))
        .findFirst()
        .orElse(0);
  }

  private int aiCpus() {
    return machine.family() == Family.ASCEND_910 ? 14 : 7;
  }

  private List<Template> templates() {
    return switch (machine.family()) {
      case ASCEND_310, ASCEND_310B -> List.of();
      case ASCEND_310P ->
          List.of(
              new Template("vir01", 1, 1),
              new Template("vir02", 2, 2),
              new Template("vir02_1c", 2, 1),
              new Template("vir04", 4, 4),
              new Template("vir04_3c", 4, 3),
              new Template("vir04_3c_ndvpp", 4, 3),
              new Template("vir04_4c_dvpp", 4, 4));
      // The two small templates share their AI CPUs, so only cores limit them.
      case ASCEND_910 ->
          List.of(
              new Template("vir02", 2, 0),
              new Template("vir04", 4, 0),
              new Template("vir08", 8, 3),
              new Template("vir16", 16, 7));
      case ASCEND_A2, ASCEND_A3 ->
          machine.aiCores() == 24
              ? List.of(new Template("vir06_1c_16g", 6, 1), new Template("vir12_3c_32g", 12, 3))
              : List.of(new Template("vir05_1c_16g", 5, 1), new Template("vir10_3c_32g", 10, 3));
    };
  }
}
