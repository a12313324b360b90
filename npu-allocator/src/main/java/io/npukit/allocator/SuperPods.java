package io.npukit.allocator;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Deals the blocks of one gang to super pods, which are known by their index. */
final class SuperPods {
  private final int[] usableNodes;
  private final int blockSize;
  private final int spareNodes;
  private final Map<Integer, Integer> dealt = new LinkedHashMap<>();
  private int missing;

  private SuperPods(int[] usableNodes, Gang gang) {
    this.usableNodes = usableNodes;
    blockSize = gang.podsPerBlock;
    spareNodes = gang.spareNodes;
    missing = gang.pods() / blockSize;
  }

  /**
   * Returns how many blocks each chosen super pod takes, in order of rank.
   *
   * @param usableNodes the nodes in each super pod that can take a pod; enough for all blocks
   */
  static Map<Integer, Integer> blocks(int[] usableNodes, Gang gang, boolean asVendor) {
    SuperPods superPods = new SuperPods(usableNodes, gang);
    if (asVendor) {
      superPods.dealAsVendor();
    } else {
      superPods.dealFullestFirst();
    }
    return superPods.dealt;
  }

  private void dealFullestFirst() {
    List<Integer> fullestFirst = sorted(Comparator.comparingInt(index -> usableNodes[index]));
    fullestFirst.forEach(index -> deal(index, blocksBesideSpares(index)));
    dealIntoSpares(sorted(Comparator.comparingInt(index -> -nodesLeft(index))));
  }

  /**
   * First come the super pods that the gang fills, those that it fills most exactly first. Then the
   * fullest of the larger ones takes the rest.
   */
  private void dealAsVendor() {
    Comparator<Integer> byRemainder = Comparator.comparingInt(this::remainder);
    Comparator<Integer> byBlocks = Comparator.comparingInt(this::blocksBesideSpares);
    for (int index : sorted(byRemainder.thenComparing(byBlocks))) {
      if (blocksBesideSpares(index) <= missing) {
        deal(index, blocksBesideSpares(index));
      }
    }
    for (int index : sorted(byBlocks.thenComparing(byRemainder))) {
      if (!dealt.containsKey(index)) {
        deal(index, blocksBesideSpares(index));
      }
    }
    dealIntoSpares(sorted(byRemainder.reversed().thenComparing(byBlocks)));
  }

  /** Gives one block to each in turn, so that as many as can keep some of their spare nodes. */
  private void dealIntoSpares(List<Integer> order) {
    for (List<Integer> open = order; missing > 0 && !open.isEmpty(); ) {
      open = open.stream().filter(index -> nodesLeft(index) >= blockSize).toList();
      open.forEach(index -> deal(index, 1));
    }
  }

  private void deal(int index, int most) {
    int blocks = Math.min(missing, most);
    if (blocks > 0) {
      dealt.merge(index, blocks, Integer::sum);
      missing -= blocks;
    }
  }

  private int nodesLeft(int index) {
    return usableNodes[index] - blockSize * dealt.getOrDefault(index, 0);
  }

  private int blocksBesideSpares(int index) {
    return Math.max(0, usableNodes[index] - spareNodes) / blockSize;
  }

  private int remainder(int index) {
    int nodes = usableNodes[index];
    return (nodes < spareNodes ? nodes : nodes - spareNodes) % blockSize;
  }

  private List<Integer> sorted(Comparator<Integer> order) {
    return IntStream.range(0, usableNodes.length).boxed().sorted(order).toList();
  }
}
