package io.npukit.allocator;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job of equal pods that must all be placed, or none. Immutable and thread-safe.
 *
 * <pre>{@code
 * if (Policy.compact().placeGang(nodes, Gang.of(4, 8)) instanceof GangPlacement.Placed placed) {
 *   placed.pods().forEach(pod -> System.out.println(pod.node().name() + " " + pod.chips()));
 *   nodes = placed.nodes();
 * }
 * }</pre>
 *
 * <p>A gang of two or more pods follows the rules of {@link Request.Scope#SEVERAL_PODS}. A 910,
 * 300T or A3 node takes only one of its pods. Any other node takes as many as fit. Pods on Duo
 * cards cannot run collectives across nodes. Place independent replicas one by one instead.
 */
public final class Gang {
  private static final int DEFAULT_SPARE_NODES = 2;

  private final int pods;
  private final int chipsPerPod;

  /** Zero if the gang does not ask for super pods. */
  final int podsPerBlock;

  final int spareNodes;

  private Gang(int pods, int chipsPerPod, int podsPerBlock, int spareNodes) {
    this.pods = pods;
    this.chipsPerPod = chipsPerPod;
    this.podsPerBlock = podsPerBlock;
    this.spareNodes = spareNodes;
  }

  /**
   * Returns a gang of {@code pods} pods with {@code chipsPerPod} chips each.
   *
   * @throws IllegalArgumentException if either is below 1
   */
  public static Gang of(int pods, int chipsPerPod) {
    if (pods < 1 || chipsPerPod < 1) {
      throw new IllegalArgumentException(
          "A gang needs 1 pod or more, with 1 chip or more each, got %s and %s"
              .formatted(pods, chipsPerPod));
    }
    return new Gang(pods, chipsPerPod, 0, DEFAULT_SPARE_NODES);
  }

  /**
   * Returns this gang cut into blocks of consecutive ranks, each of which must lie in one super
   * pod. Only A3 nodes with a {@linkplain Node#withSuperPod super-pod ID} can take it, and if there
   * are several pods, each must ask for all 16 chips. A gang of one block needs no network ports.
   *
   * @param podsPerBlock the vendor's {@code sp-block} divided by the chips of a pod
   * @throws IllegalArgumentException unless the pods make a whole number of blocks
   */
  public Gang inSuperPodBlocks(int podsPerBlock) {
    if (podsPerBlock < 1 || pods % podsPerBlock != 0) {
      throw new IllegalArgumentException(
          "Cannot cut %s into blocks of %s. Use a block size that divides the pods."
              .formatted(Words.count(pods, "pod"), podsPerBlock));
    }
    return new Gang(pods, chipsPerPod, podsPerBlock, spareNodes);
  }

  /**
   * Returns this gang with another number of nodes to leave spare in each super pod, as stand-ins
   * for nodes that fail. The default is 2. Blocks use them only if the gang cannot fit otherwise.
   *
   * @throws IllegalArgumentException if the number is negative
   */
  public Gang withSpareNodes(int nodes) {
    if (nodes < 0) {
      throw new IllegalArgumentException("Spare nodes must be 0 or more, got " + nodes);
    }
    return new Gang(pods, chipsPerPod, podsPerBlock, nodes);
  }

  /** Returns the number of pods. */
  public int pods() {
    return pods;
  }

  /** Returns the chips of each pod. */
  public int chipsPerPod() {
    return chipsPerPod;
  }

  Gang resized(int otherPods, int otherChips) {
    return new Gang(otherPods, otherChips, podsPerBlock, spareNodes);
  }

  /** Returns what each pod asks for. */
  Request request() {
    Request.Scope several =
        pods == podsPerBlock ? Request.Scope.ONE_SUPER_POD_BLOCK : Request.Scope.SEVERAL_PODS;
    return Request.of(chipsPerPod).withScope(pods == 1 ? Request.Scope.ONE_POD : several);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Gang gang
        && pods == gang.pods
        && chipsPerPod == gang.chipsPerPod
        && podsPerBlock == gang.podsPerBlock
        && spareNodes == gang.spareNodes;
  }

  @Override
  public int hashCode() {
    return Objects.hash(pods, chipsPerPod, podsPerBlock, spareNodes);
  }

  @Override
  public String toString() {
    return Words.count(pods, "pod")
        + " of "
        + Words.count(chipsPerPod, "chip")
        + (podsPerBlock == 0 ? "" : " in super-pod blocks of " + podsPerBlock);
  }
}
