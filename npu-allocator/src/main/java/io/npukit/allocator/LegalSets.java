package io.npukit.allocator;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Lists the legal sets of a search on demand. It decides chip by chip, and leaves a branch as soon
 * as the rule finds nothing in it, so the next set is never far away.
 */
final class LegalSets extends Spliterators.AbstractSpliterator<ChipSet> {
  private final Deque<Search> branches = new ArrayDeque<>();
  private final long listedAlready;

  private LegalSets(Search search, long listedAlready) {
    super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.DISTINCT | Spliterator.NONNULL);
    this.listedAlready = listedAlready;
    branches.push(search);
  }

  /** Returns each legal set once: {@code first}, and then the others with the lowest IDs first. */
  static Stream<ChipSet> of(Search search, long first) {
    return Stream.concat(
        Stream.of(search.wiring().numbering.set(first)),
        StreamSupport.stream(new LegalSets(search, first), false));
  }

  @Override
  public boolean tryAdvance(Consumer<? super ChipSet> action) {
    while (!branches.isEmpty()) {
      Search branch = branches.pop();
      if (!branch.fits()) {
        continue;
      }
      long taken = branch.required();
      if (branch.missing(taken) > 0) {
        long next = Long.lowestOneBit(branch.pool() & ~taken);
        branches.push(branch.narrowed(branch.pool() & ~next, taken));
        branches.push(branch.narrowed(branch.pool(), taken | next));
      } else if (taken != listedAlready) {
        action.accept(branch.wiring().numbering.set(taken));
        return true;
      }
    }
    return false;
  }
}
