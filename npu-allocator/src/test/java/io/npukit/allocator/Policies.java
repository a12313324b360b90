package io.npukit.allocator;

import java.util.function.Function;
import java.util.stream.Stream;

/** Callers' policies for tests. */
final class Policies {
  private Policies() {}

  /** Returns a policy that rates all nodes equal and chooses sets with the function. */
  static Policy choosing(Function<Stream<ChipSet>, ChipSet> choice) {
    return Policy.of(
        "mine",
        new Preference() {
          @Override
          public int score(Node node, Request request) {
            return 0;
          }

          @Override
          public ChipSet choose(Node node, Request request, Stream<ChipSet> legalSets) {
            return choice.apply(legalSets);
          }
        });
  }
}
