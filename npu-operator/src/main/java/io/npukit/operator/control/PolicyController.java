package io.npukit.operator.control;

import io.npukit.kube.KubeException;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Step;
import io.npukit.operator.decide.Member;
import io.npukit.operator.decide.Policies;
import io.npukit.operator.decide.Rollout;
import io.npukit.operator.decide.Summaries;
import io.npukit.operator.webhook.Webhook;
import io.npukit.operator.workloads.Components;
import io.npukit.operator.workloads.FirstLook;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Keeps the workloads and the status of the pools and the cluster. What breaks a rule keeps the
 * workloads that it has. Not thread-safe.
 */
final class PolicyController {
  private static final Duration FIRST_LOOK = Duration.ofSeconds(15);

  private final Caches caches;
  private final Situations situations;
  private final Fleet fleet;
  private final Records records;
  private final Components components;
  private final Optional<Webhook> webhook;
  private final Clock clock;
  private Optional<Instant> firstPass = Optional.empty();

  PolicyController(
      Caches caches,
      Situations situations,
      Fleet fleet,
      Records records,
      Components components,
      Optional<Webhook> webhook,
      Clock clock) {
    this.caches = caches;
    this.situations = situations;
    this.fleet = fleet;
    this.records = records;
    this.components = components;
    this.webhook = webhook;
    this.clock = clock;
  }

  /** Names the few nodes whose next step may depend on a change in another. */
  void wake(Consumer<String> node) {
    Policies policies = caches.policies();
    List<Member> members = fleet.members();
    boolean halted = Rollout.isRecoveryHalted(policies, members);
    policies.pools().stream()
        .flatMap(pool -> Rollout.of(pool, members).next(halted).stream())
        .forEach(member -> node.accept(member.name()));
    members.stream()
        .filter(member -> (member.out() || member.recovery()) && member.step() != Step.FAILED)
        .forEach(member -> node.accept(member.name()));
  }

  void reconcilePool(String name) throws KubeException {
    Policies policies = caches.policies();
    Optional<NpuPool> pool = caches.pools.get(name).filter(it -> isCurrent(it, policies));
    if (pool.isEmpty()) {
      return;
    }
    boolean valid = policies.problemsOf(name).isEmpty() && policies.clusterProblems().isEmpty();
    List<Component> parts =
        valid
            ? components.reconcilePool(
                pool.get(), policies.settings(), situations.claimedPools().contains(name))
            : pool.get().status().components();
    List<Member> members = fleet.members();
    // Or else the status would call a new version Ready before any node had heard of it.
    if (isWorthTelling(parts) && Rollout.of(pool.get(), members).isJudged()) {
      records.writeStatus(
          pool.get(), Summaries.ofPool(pool.get(), policies, members, parts, clock.instant()));
    }
  }

  void reconcileCluster() throws KubeException {
    Policies policies = caches.policies();
    components.removeAllBut(policies.pools(), situations.claimedPools());
    boolean valid = policies.clusterProblems().isEmpty();
    List<Component> parts = valid ? parts(policies.cluster()) : List.of();
    if (!isWorthTelling(parts)) {
      return;
    }
    for (NpuCluster cluster : caches.clusters.all()) {
      boolean counts =
          valid
              && policies
                  .cluster()
                  .filter(it -> it.metadata().uid().equals(cluster.metadata().uid()))
                  .isPresent();
      if (cluster.metadata().deletionTimestamp().isEmpty()
          && (!counts || isCurrent(cluster, policies))) {
        records.writeStatus(
            cluster,
            Summaries.ofCluster(
                cluster,
                policies,
                fleet.members(),
                counts ? parts : cluster.status().components(),
                clock.instant()));
      }
    }
  }

  /** A new operator that has yet to read something must not call a healthy cluster unready. */
  private boolean isWorthTelling(List<Component> parts) {
    Instant now = clock.instant();
    Instant began = firstPass.orElse(now);
    firstPass = Optional.of(began);
    return now.isAfter(began.plus(FIRST_LOOK)) || parts.stream().noneMatch(FirstLook::isUnderWay);
  }

  private List<Component> parts(Optional<NpuCluster> cluster) throws KubeException {
    List<Component> parts = new ArrayList<>(components.reconcileCluster(cluster));
    if (webhook.isPresent()) {
      parts.add(webhook.get().reconcile(cluster));
    } else if (cluster.filter(it -> it.spec().webhook().enabled()).isPresent()) {
      String remedy = "The operator was started without -webhookAddress.";
      parts.add(new Component("webhook", Component.State.FAILED, "", 0, 0, remedy));
    }
    return parts;
  }

  private static boolean isCurrent(NpuPool pool, Policies policies) {
    return policies.pool(pool.name()).filter(it -> it.spec().equals(pool.spec())).isPresent();
  }

  private static boolean isCurrent(NpuCluster cluster, Policies policies) {
    return policies.settings().equals(cluster.spec());
  }
}
