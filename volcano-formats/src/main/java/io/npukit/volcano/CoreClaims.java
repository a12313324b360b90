package io.npukit.volcano;

import io.npukit.allocator.ChipSet;
import java.util.List;

/** Reads the text of a {@link CoreClaim}. */
final class CoreClaims {
  private static final Source SOURCE =
      new Source(
          "the annotation " + CoreClaim.RESOURCE,
          Source.ANNOTATION_LIMIT,
          "Create the pod again without it; the scheduler writes it, as in 0-vir02 or 0,1.");

  private CoreClaims() {}

  static CoreClaim parse(String text) throws FormatException {
    SOURCE.checkSize(text);
    List<String> words = DeviceType.words(text);
    if (words.isEmpty()) {
      throw SOURCE.refuse("it is empty");
    }
    if (words.size() == 1 && words.get(0).indexOf('-') > 0) {
      return slice(words.get(0));
    }
    ChipSet chips = ChipSet.of();
    for (String word : words) {
      int id = chip(word);
      if (chips.contains(id)) {
        throw SOURCE.refuse("it names chip " + id + " twice");
      }
      chips = chips.union(ChipSet.of(id));
    }
    return new CoreClaim.Whole(chips);
  }

  /** Returns each chip that can be made out, even in a claim that is malformed. */
  static ChipSet legibleChips(String text) {
    return ChipSet.of(
        DeviceType.words(text).stream()
            .map(word -> word.split("-", 2)[0])
            .flatMapToLong(id -> Decimals.within(id, 0, Decimals.MAX_CHIP_ID).stream())
            .mapToInt(Math::toIntExact)
            .toArray());
  }

  private static CoreClaim slice(String word) throws FormatException {
    String[] parts = word.split("-", 2);
    int chip = chip(parts[0]);
    if (!CoreClaim.Slice.TEMPLATE.matcher(parts[1]).matches()) {
      throw SOURCE.refuse(Source.quote(parts[1]) + " is not the name of a template");
    }
    return new CoreClaim.Slice(chip, parts[1]);
  }

  private static int chip(String word) throws FormatException {
    return (int) Decimals.parse(SOURCE, "a chip", word, 0, Decimals.MAX_CHIP_ID);
  }
}
