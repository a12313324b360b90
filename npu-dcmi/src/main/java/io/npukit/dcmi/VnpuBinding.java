package io.npukit.dcmi;

import com.sun.jna.Memory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/** DCMI's functions for vNPUs. As in {@link Binding}, each runs on a thread of the gate. */
final class VnpuBinding {
  static final String CREATE = "dcmi_create_vdevice";
  static final String DESTROY = "dcmi_set_destroy_vdevice";

  private static final int ONE_VNPU = 0;
  private static final int NO_GROUP = -1;

  private final Binding binding;
  private final Symbols symbols;

  VnpuBinding(Binding binding, Symbols symbols) {
    this.binding = binding;
    this.symbols = symbols;
  }

  Reading<List<Vnpu>> list(ChipAddress chip) {
    return binding
        .totals(chip)
        .flatMap(
            total ->
                Binding.atMost(total.vnpuIds.length, total.vnpuCount, Binding.DEVICE_INFO)
                    .flatMap(count -> describeAll(chip, Arrays.copyOf(total.vnpuIds, count))));
  }

  private Reading<List<Vnpu>> describeAll(ChipAddress chip, int[] listed) {
    int[] ids = Arrays.stream(listed).filter(VnpuId::isValid).distinct().sorted().toArray();
    if (ids.length != listed.length) {
      return new Reading.Failed<>(Binding.DEVICE_INFO, ReturnCode.INTERNAL_ERROR);
    }
    List<Vnpu> vnpus = new ArrayList<>();
    for (int id : ids) {
      Reading<Vnpu> reading = describe(chip, new VnpuId(id));
      if (reading instanceof Reading.Unsupported) {
        // Passed on, it would tell the caller that this chip can have no vNPUs.
        return new Reading.Failed<>(Binding.DEVICE_INFO, ReturnCode.UNSUPPORTED);
      }
      if (!(reading instanceof Reading.Value<Vnpu> vnpu)) {
        return reading.map(List::of);
      }
      vnpus.add(vnpu.value());
    }
    return new Reading.Value<>(List.copyOf(vnpus));
  }

  private Reading<Vnpu> describe(ChipAddress chip, VnpuId id) {
    return binding
        .deviceInfo(
            chip,
            chip + " for single vNPUs",
            Binding.VNPU_COMMAND,
            ONE_VNPU,
            memory -> {
              Structs.VnpuQuery query = new Structs.VnpuQuery(memory);
              query.vnpuId = id.value();
              query.write();
              return query;
            })
        .flatMap(
            query -> {
              String template = Text.fromDriver(query.name);
              return isTemplateName(template)
                  ? new Reading.Value<>(
                      new Vnpu(id, template, group(query.baseGroup), query.containerUsed != 0))
                  : new Reading.Failed<>(Binding.DEVICE_INFO, ReturnCode.INTERNAL_ERROR);
            });
  }

  Reading<Vnpu> create(ChipAddress chip, VnpuId id, String template, OptionalInt group) {
    if (!isTemplateName(template) || group.orElse(0) < 0) {
      return new Reading.Failed<>(CREATE, ReturnCode.BAD_ARGUMENT);
    }
    try (Memory input = Binding.structMemory();
        Memory output = Binding.structMemory()) {
      Structs.VnpuRequest request = new Structs.VnpuRequest(input);
      request.vnpuId = id.value();
      request.group = group.orElse(NO_GROUP);
      request.template =
          Arrays.copyOf(template.getBytes(StandardCharsets.US_ASCII), request.template.length);
      request.write();
      return symbols
          .callAfresh(CREATE, chip.card().value(), chip.index(), input, output)
          .map(done -> Binding.read(new Structs.CreatedVnpu(output)))
          .flatMap(
              made ->
                  VnpuId.isValid(made.vnpuId)
                      ? new Reading.Value<>(
                          new Vnpu(new VnpuId(made.vnpuId), template, group(made.group), false))
                      : new Reading.Failed<>(CREATE, ReturnCode.INTERNAL_ERROR));
    }
  }

  Reading<Boolean> destroy(ChipAddress chip, VnpuId id) {
    return symbols.callAfresh(DESTROY, chip.card().value(), chip.index(), id.value());
  }

  /** A name that was cut short, by the field's end or by a zero byte, could be another template. */
  private static boolean isTemplateName(String text) {
    return text.matches("[\\w.-]{1,31}");
  }

  private static OptionalInt group(int reported) {
    return reported < 0 ? OptionalInt.empty() : OptionalInt.of(reported);
  }
}
