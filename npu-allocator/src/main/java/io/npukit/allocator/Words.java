package io.npukit.allocator;

import java.util.ArrayList;
import java.util.List;

/** Small pieces of English for messages. */
final class Words {
  private Words() {}

  /** Returns "1 chip" or "2 chips". */
  static String count(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Returns ascending numbers, at least one, as "1, 2 or 4" or "1 to 8, 10 or 12". */
  static String alternatives(List<Integer> numbers) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (start < numbers.size()) {
      int first = numbers.get(start);
      int run = 1;
      while (start + run < numbers.size() && numbers.get(start + run) == first + run) {
        run++;
      }
      parts.add(run > 2 ? first + " to " + (first + run - 1) : Integer.toString(first));
      start += run > 2 ? run : 1;
    }
    String last = parts.remove(parts.size() - 1);
    return parts.isEmpty() ? last : String.join(", ", parts) + " or " + last;
  }
}
