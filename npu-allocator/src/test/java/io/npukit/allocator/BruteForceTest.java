package io.npukit.allocator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.npukit.allocator.Placement.Placed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BruteForceTest {
  private static final List<Policy> POLICIES = List.of(Policy.vendor(), Policy.compact());
  private static final List<Oracle> ORACLES = Oracle.all().toList();

  static List<Oracle> all() {
    return ORACLES;
  }

  static Stream<Oracle> small() {
    return ORACLES.stream().filter(oracle -> oracle.chipCount <= 8);
  }

  static Stream<Oracle> large() {
    return ORACLES.stream().filter(oracle -> oracle.chipCount > 8);
  }

  @ParameterizedTest
  @MethodSource("all")
  void isLegalAgreesWithTheOracleOnEverySet(Oracle oracle) {
    assertThat(
            IntStream.range(0, oracle.subsetCount)
                .filter(set -> oracle.machine.isLegal(oracle.chips(set)) != oracle.isLegal(set))
                .mapToObj(oracle::chips))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("all")
  void everyFreeSetAndSizeGetsALegalSetExactlyWhenOneExists(Oracle oracle) {
    int[] fitting = oracle.fittingSizes();
    for (int free = 0; free < oracle.subsetCount; free++) {
      Node node = Node.of(oracle.machine, oracle.chips(free));
      for (int size = 1; size <= oracle.chipCount + 1; size++) {
        checkPolicies(oracle, node, free, 0, size, (fitting[free] & (1 << size)) != 0);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("small")
  void everyMustIncludeSetGetsALegalSupersetExactlyWhenOneExists(Oracle oracle) {
    Random random = new Random(1);
    for (int pool = 0; pool < oracle.subsetCount; pool++) {
      for (int required = 0; required < oracle.subsetCount; required++) {
        if ((required & ~pool) == 0) {
          checkAllSizes(oracle, pool, required, random);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("large")
  void sampledMustIncludeSetsGetALegalSupersetExactlyWhenOneExists(Oracle oracle) {
    Random random = new Random(2);
    for (int round = 0; round < 500; round++) {
      int pool = oracle.subsetCount - 1;
      for (int busy = random.nextInt(oracle.chipCount); busy > 0; busy--) {
        pool &= ~(1 << random.nextInt(oracle.chipCount));
      }
      int required = 0;
      for (int count = random.nextInt(7); count > 0; count--) {
        required |= 1 << random.nextInt(oracle.chipCount);
      }
      checkAllSizes(oracle, pool | required, required, random);
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  void aPodOfAMultiPodJobGetsALegalSetWithGoodPortsExactlyWhenOneExists(Oracle alone) {
    Oracle oracle = alone.amongPods();
    int[] fitting = oracle.fittingSizes();
    Random random = new Random(4);
    for (int free = 0; free < oracle.subsetCount; free++) {
      int offline = free % 2 == 0 ? 0 : 1 << random.nextInt(oracle.chipCount);
      Node node =
          Node.of(oracle.machine, oracle.chips(free ^ (free >> 1)))
              .withNetworkUnhealthy(oracle.chips(offline));
      int pool = oracle.usable(node, true);
      for (int size = 1; size <= oracle.chipCount; size++) {
        Request request = Request.of(size).withScope(Request.Scope.SEVERAL_PODS);
        checkPolicies(oracle, node, pool, request, (fitting[pool] & (1 << size)) != 0);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  void aCallersPolicyIsOfferedEveryLegalSetOnceAndGetsItsChoice(Oracle alone) {
    Random random = new Random(5);
    Oracle amongPods = alone.amongPods();
    for (int round = 0; round < 100; round++) {
      boolean several = random.nextBoolean();
      Oracle oracle = several ? amongPods : alone;
      Node node =
          oracle
              .randomNode(oracle.randomSubset(random), random)
              .withNetworkUnhealthy(oracle.chips(1 << random.nextInt(oracle.chipCount)));
      int required =
          random
              .ints(random.nextInt(4), 0, oracle.chipCount)
              .reduce(0, (set, bit) -> set | (1 << bit));
      int size = Math.max(Integer.bitCount(required), 1 + random.nextInt(oracle.chipCount));
      int pool = oracle.usable(node, several) | required;
      Request request =
          Request.of(size)
              .including(oracle.chips(required))
              .withScope(several ? Request.Scope.SEVERAL_PODS : Request.Scope.ONE_POD);
      List<Integer> legal =
          oracle.candidates(pool, required, size).stream()
              .filter(oracle::isLegal)
              .sorted()
              .toList();
      List<ChipSet> offered = new ArrayList<>();
      Placement placement =
          Policies.choosing(
                  sets -> {
                    sets.forEach(offered::add);
                    return offered.get(offered.size() - 1);
                  })
              .place(node, request);

      checkPolicies(oracle, node, pool, request, !legal.isEmpty());
      assertThat(offered.stream().map(oracle::subset).sorted().toList())
          .as("%s on %s", request, node)
          .isEqualTo(legal);
      if (placement instanceof Placed placed) {
        assertThat(placed.chips()).isEqualTo(offered.get(offered.size() - 1));
        assertThat(offered.get(0))
            .isEqualTo(((Placed) Policy.compact().place(node, request)).chips());
      } else {
        assertThat(legal).isEmpty();
      }
    }
  }

  /** Each required chip is at random free, in use or unhealthy. */
  private static void checkAllSizes(Oracle oracle, int pool, int required, Random random) {
    Node node = oracle.randomNode(pool & ~(required & random.nextInt()), random);
    for (int size = Math.max(1, Integer.bitCount(required)); size <= oracle.chipCount; size++) {
      List<Integer> candidates = oracle.candidates(pool, required, size);
      boolean exists = candidates.stream().anyMatch(oracle::isLegal);
      checkPolicies(oracle, node, pool, required, size, exists);
      Request request = Request.of(size).including(oracle.chips(required));
      checkClosest(oracle, node, request, candidates, exists);
    }
  }

  private static void checkPolicies(
      Oracle oracle, Node node, int pool, int required, int size, boolean exists) {
    checkPolicies(oracle, node, pool, Request.of(size).including(oracle.chips(required)), exists);
  }

  private static void checkPolicies(
      Oracle oracle, Node node, int pool, Request request, boolean exists) {
    int size = request.count();
    int required = oracle.subset(request.mustInclude());
    for (Policy policy : POLICIES) {
      Placement placement = policy.place(node, request);
      boolean right = !exists;
      if (placement instanceof Placed placed) {
        int set = oracle.subset(placed.chips());
        right =
            exists
                && oracle.isLegal(set)
                && Integer.bitCount(set) == size
                && (set & ~pool) == 0
                && (required & ~set) == 0;
      }
      if (!right || policy.score(node, request).isPresent() != exists) {
        fail("%s answered %s on %s with: %s", policy, request, node, placement);
      }
    }
  }

  private static void checkClosest(
      Oracle oracle, Node node, Request request, List<Integer> candidates, boolean exists) {
    Optional<ChipSet> closest = node.closestSet(request);
    boolean right;
    if (closest.isEmpty()) {
      right = candidates.isEmpty();
    } else if (exists) {
      right = closest.get().equals(((Placed) Policy.compact().place(node, request)).chips());
    } else {
      int set = oracle.subset(closest.get());
      int[] groups = oracle.machine.groups().stream().mapToInt(oracle::subset).toArray();
      int badness = badness(oracle, groups, set);
      right =
          candidates.contains(set)
              && candidates.stream().allMatch(other -> badness(oracle, groups, other) >= badness);
    }
    if (!right) {
      fail("The closest set for %s on %s was %s", request, node, closest);
    }
  }

  /** Counts the groups spanned and then, on a full Box16, the whole pairs. */
  private static int badness(Oracle oracle, int[] groups, int set) {
    int spanned = 0;
    for (int group : groups) {
      spanned += (group & set) == 0 ? 0 : 1;
    }
    boolean box16 = oracle.chipCount == 16 && groups.length == 2;
    return 100 * spanned - (box16 ? Integer.bitCount(set & (set >> 8)) : 0);
  }
}
