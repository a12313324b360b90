package io.npukit.allocator.vnpu;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** One chip of each table. */
final class Models {
  static final ChipModel INFERENCE = of("310P3", 8);
  static final ChipModel FIRST_910 = of("910A", 32);
  static final ChipModel B3 = of("910B3", 20);
  static final ChipModel B4 = of("910B4", 20);

  private Models() {}

  static Template template(String name) {
    return Template.named(name).orElseThrow();
  }

  static List<Template> templates(String names) {
    return Stream.of(names.split(" ")).filter(it -> !it.isEmpty()).map(Models::template).toList();
  }

  static SplitChip chip(int id, ChipModel model, String carved) {
    return SplitChip.of(id, model, templates(carved));
  }

  static ChipModel of(String name, int cores) {
    return ChipModel.of(name, cores, OptionalInt.empty()).orElseThrow();
  }
}
