package io.npukit.cli.place;

import io.npukit.allocator.ChipSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lists such as {@code 0,1,4-7}, or {@code Ascend910-0,Ascend910-1} as pods show them. */
final class ChipList {
  private static final Pattern ITEM =
      Pattern.compile("(?i)(?:Ascend[0-9]{3}[A-Z]?-)?([0-9]{1,3})(?:-([0-9]{1,3}))?");
  private static final int HIGHEST_ID = 255;

  private ChipList() {}

  static ChipSet parse(String text) throws BadQuestionException {
    ChipSet chips = ChipSet.of();
    for (String item : text.split("[,\\s]+", -1)) {
      if (item.isEmpty()) {
        continue;
      }
      Matcher matcher = ITEM.matcher(item);
      if (!matcher.matches()) {
        throw bad(item);
      }
      int first = Integer.parseInt(matcher.group(1));
      int last = matcher.group(2) == null ? first : Integer.parseInt(matcher.group(2));
      if (first > last || last > HIGHEST_ID) {
        throw bad(item);
      }
      chips = chips.union(ChipSet.range(first, last + 1));
    }
    return chips;
  }

  private static BadQuestionException bad(String item) {
    return new BadQuestionException(
        "--free has "
            + BadQuestionException.quote(item)
            + ". Write physical IDs from 0 to 255, or rising ranges, as in 0,1,4-7.");
  }
}
