package io.npukit.examples;

import io.npukit.allocator.vnpu.ChipModel;
import io.npukit.allocator.vnpu.Packing;
import io.npukit.allocator.vnpu.SliceRequest;
import io.npukit.allocator.vnpu.SplitChip;
import io.npukit.volcano.CoreClaim;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Packs vNPUs onto a 310P with {@code npu-allocator}, until it is full. */
public final class SliceChips {
  private SliceChips() {}

  /** Prints each pod's claim, or why it must wait. */
  public static void main(String[] args) {
    ChipModel model = ChipModel.of("310P3", 8, OptionalInt.empty()).orElseThrow();
    SplitChip chip = SplitChip.of(0, model, List.of());
    SliceRequest request = SliceRequest.fromLabels(4, Map.of("vnpu-level", "high")).orElseThrow();
    for (int pod = 0; pod < 3; pod++) {
      Packing.Outcome outcome = Packing.place(List.of(chip), request);
      if (outcome instanceof Packing.Slot slot) {
        chip = chip.with(slot.template());
        System.out.println(new CoreClaim.Slice(slot.chip(), slot.template().name()).text());
      } else if (outcome instanceof Packing.Refused refused) {
        System.out.println(refused.message());
      }
    }
  }
}
