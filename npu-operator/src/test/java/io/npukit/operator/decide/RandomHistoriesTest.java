package io.npukit.operator.decide;

import static io.npukit.operator.decide.ModelCluster.NEW;
import static io.npukit.operator.decide.ModelCluster.OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.npukit.operator.api.Mode;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Operation.Reach;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Admins, jobs, faults and the operator in random order. {@code -Dnpukit.histories} runs more. */
class RandomHistoriesTest {
  private static final int MAX_UNAVAILABLE = 2;

  @Test
  void noHistoryHarmsAJobOrBreaksALimitAndEachEndsWithTheWantedDrivers() {
    Set<Step> done = new HashSet<>();
    for (int seed = 0; seed < Integer.getInteger("npukit.histories", 12); seed++) {
      History history = new History(new Random(seed));
      assertThatCode(history::run).as("seed %d", seed).doesNotThrowAnyException();
      done.addAll(history.seen);
    }
    assertThat(done).containsAll(EnumSet.range(Step.READY, Step.FAILED));
  }

  private static final class History {
    private final Random random;
    private final ModelCluster cluster = new ModelCluster();
    private final Set<Step> seen = new HashSet<>();

    History(Random random) {
      this.random = random;
    }

    void run() {
      for (int i = 0; i < 4; i++) {
        cluster.add("a", pick(OLD, OLD, ""));
      }
      editPool("a");
      editPool("b");
      for (int i = 0; i < 2000; i++) {
        ModelNode node = cluster.nodes.get(random.nextInt(cluster.nodes.size()));
        int choice = random.nextInt(100);
        if (choice < 60) {
          operate(node);
        } else if (choice < 78) {
          node.runAgent(cluster.now);
        } else if (choice < 92) {
          node.placePods();
        } else {
          disturb(node);
        }
      }
      mend();
    }

    private void operate(ModelNode node) {
      Progress from = node.progress();
      Situation situation = node.situation(cluster.policies(), cluster.now);
      cluster.operate(node);
      Progress to = node.progress();
      seen.add(to.step());
      if (from.step() == Step.QUEUED && from.reach() == Reach.NONE && to.step() == Step.DRAINING) {
        assertThat(cluster.members())
            .filteredOn(
                member -> member.out() && member.pool().equals(situation.assignment().poolName()))
            .hasSizeLessThanOrEqualTo(MAX_UNAVAILABLE);
      }
      if (from.step() != to.step()
          && (to.step() == Step.INSTALLING || to.step() == Step.REBOOTING)) {
        assertThat(situation.pool().driver().mode()).isEqualTo(Mode.HOST_INSTALL);
        assertThat(node.unschedulable).isTrue();
      }
      if (from.step() != to.step() && to.step() == Step.REBOOTING) {
        assertThat(cluster.members())
            .filteredOn(member -> member.step() == Step.REBOOTING)
            .hasSize(1);
        boolean automatic =
            to.isRecovery()
                ? situation.pool().recovery().policy() == NpuPool.Healing.AUTOMATIC
                : situation.pool().upgrade().reboot() == NpuPool.Reboot.AUTOMATIC;
        assertThat(
                automatic
                    || to.operation()
                        .orElseThrow()
                        .rebootRequest()
                        .equals(node.annotations.get(Names.APPROVE_REBOOT)))
            .as("the reboot is allowed")
            .isTrue();
      }
      if (from.reach() == Reach.CHANGED
          && (to.reach() != Reach.CHANGED || to.step() == Step.UNCORDONING)) {
        assertThat(from.step())
            .as("the step from which a changed node is given back")
            .isIn(Step.VALIDATING, Step.UNCORDONING);
      }
    }

    private void disturb(ModelNode node) {
      switch (random.nextInt(20)) {
        case 0, 1 -> editPool(pick("a", "a", "b"));
        case 2 -> node.labels.put("pool", pick("a", "a", "a", "b", "none"));
        case 3, 4 -> {
          if (!node.unschedulable && node.pods.containsKey(Part.PLUGIN.word())) {
            node.startJob("job" + random.nextInt(3));
          }
        }
        case 5, 6, 7 -> node.endJobs();
        case 8, 9 -> node.approve();
        case 10 -> node.retry();
        case 11 -> node.silent = pick(0, 0, 1);
        case 12 -> node.reachable = pick(true, true, true, false);
        case 13 -> node.needsReboot = random.nextBoolean();
        case 14 -> node.installFails = pick(true, false, false);
        case 15 -> cluster.now = cluster.now.plusSeconds(pick(40, 40, 2000, 700_000));
        case 16 -> node.reboot(cluster.now);
        case 17 -> node.unschedulable = node.ourCordon || pick(true, false, false);
        default ->
            pick(node::deleteRecord, () -> cluster.deletePool("b"), (Runnable) node::placePods)
                .run();
      }
    }

    private void editPool(String name) {
      cluster.setPool(
          name,
          pick(OLD, NEW, NEW, "26.0.0", ""),
          "upgrade: {maxUnavailable: %d, paused: %s, jobs: %s, reboot: %s}, recovery: {policy: %s}"
              .formatted(
                  MAX_UNAVAILABLE,
                  pick(true, false, false, false),
                  pick("Wait", "Evict"),
                  pick("OnApproval", "Automatic"),
                  pick("Off", "OnApproval", "Automatic")));
    }

    /** The troubles end, and an admin does what each node's status asks for. */
    private void mend() {
      cluster.setPool("a", NEW, "recovery: {policy: Automatic}");
      cluster.setPool("b", OLD, "recovery: {policy: Automatic}");
      for (ModelNode node : cluster.nodes) {
        node.labels.compute("pool", (key, pool) -> pool.equals("b") ? "b" : "a");
        node.reachable = true;
        node.installFails = false;
        node.endJobs();
      }
      for (int day = 0; day < 12; day++) {
        cluster.settleAfter(Duration.ofDays(1));
        for (ModelNode node : cluster.nodes) {
          node.approve();
          if (node.blocker().equals(Failures.DRIVER_NOT_READY) && node.silent > 0) {
            node.reboot(cluster.now);
          } else if (node.status.step() == Step.FAILED) {
            node.retry();
          } else if (node.blocker().equals("RebootPending")
              || node.blocker().equals("RecoveryHalted")) {
            node.reboot(cluster.now);
          }
        }
      }
      for (ModelNode node : cluster.nodes) {
        assertThat(node.status.step())
            .as("%s", cluster.nodes.stream().map(ModelNode::progress).toList())
            .isEqualTo(Step.READY);
        assertThat(node.loaded).isEqualTo(node.labels.get("pool").equals("a") ? NEW : OLD);
        assertThat(node.ourCordon).isFalse();
      }
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }
}
