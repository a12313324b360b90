package io.npukit.dcmi;

import java.util.List;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * The vNPUs of one chip of a {@link SimulatedDriver}. Cores limit them; on a 310P, so do AI CPUs,
 * media engines and groups. Not thread-safe.
 */
final class SimulatedPartitions {
  private record Template(String name, int cores, int aiCpus, int mediaEngines) {
    Template(String name, int cores) {
      this(name, cores, 0, 0);
    }
  }

  private record Slice(Vnpu vnpu, Template template) {}

  private static final int GROUPS_ON_310P = 4;
  private static final int AI_CPUS_ON_310P = 7;
  private static final int MEDIA_ENGINES_ON_310P = 12;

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
    if (template == null || !slots.contains(id) || slices.containsKey(id) || group.orElse(0) < 0) {
      return new Reading.Failed<>(VnpuBinding.CREATE, ReturnCode.BAD_ARGUMENT);
    }
    boolean grouped = machine.family() == Family.ASCEND_310P;
    OptionalInt chosen = grouped ? groupFor(template, group) : OptionalInt.empty();
    Vnpu vnpu = new Vnpu(id, name, chosen, false);
    slices.put(id, new Slice(vnpu, template));
    if ((grouped && chosen.isEmpty()) || !withinLimits()) {
      slices.remove(id);
      return new Reading.Failed<>(VnpuBinding.CREATE, ReturnCode.BAD_ARGUMENT);
    }
    return new Reading.Value<>(vnpu);
  }

  Reading<Boolean> destroy(VnpuId id) {
    return slices.remove(id) == null
        ? new Reading.Failed<>(VnpuBinding.DESTROY, ReturnCode.NO_SUCH_DEVICE)
        : new Reading.Value<>(true);
  }

  private int taken(ToIntFunction<Template> resource) {
    return slices.values().stream().map(Slice::template).mapToInt(resource).sum();
  }

  private boolean withinLimits() {
    long spareCores = groups().filter(this::hasSpareCore).count();
    return taken(Template::cores) + spareCores <= machine.aiCores()
        && taken(Template::aiCpus) <= AI_CPUS_ON_310P
        && taken(Template::mediaEngines) <= MEDIA_ENGINES_ON_310P;
  }

  /** A group has at least two cores. Two one-core vNPUs share one; any other has its own. */
  private OptionalInt groupFor(Template template, OptionalInt wanted) {
    IntStream shared =
        groups()
            .map(group -> GROUPS_ON_310P - 1 - group)
            .filter(group -> template.cores() == 1 && hasSpareCore(group));
    IntStream empty = groups().filter(group -> coresIn(group) == 0);
    return IntStream.concat(shared, empty)
        .filter(group -> wanted.orElse(group) == group)
        .findFirst();
  }

  private boolean hasSpareCore(int group) {
    return coresIn(group) == 1;
  }

  private int coresIn(int group) {
    return slices.values().stream()
        .filter(slice -> slice.vnpu().group().equals(OptionalInt.of(group)))
        .mapToInt(slice -> slice.template().cores())
        .sum();
  }

  private static IntStream groups() {
    return IntStream.range(0, GROUPS_ON_310P);
  }

  private List<Template> templates() {
    return switch (machine.family()) {
      case ASCEND_310, ASCEND_310B -> List.of();
      case ASCEND_310P ->
          List.of(
              new Template("vir01", 1, 1, 1),
              new Template("vir02", 2, 2, 3),
              new Template("vir02_1c", 2, 1, 3),
              new Template("vir04", 4, 4, 6),
              new Template("vir04_3c", 4, 3, 6),
              new Template("vir04_3c_ndvpp", 4, 3, 0),
              new Template("vir04_4c_dvpp", 4, 4, 12));
      case ASCEND_910 ->
          List.of(
              new Template("vir02", 2),
              new Template("vir04", 4),
              new Template("vir08", 8),
              new Template("vir16", 16));
      case ASCEND_A2, ASCEND_A3 ->
          machine.aiCores() == 24
              ? List.of(new Template("vir06_1c_16g", 6), new Template("vir12_3c_32g", 12))
              : List.of(new Template("vir05_1c_16g", 5), new Template("vir10_3c_32g", 10));
    };
  }
}
