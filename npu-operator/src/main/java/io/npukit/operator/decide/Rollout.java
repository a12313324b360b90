package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Step;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Whose turn it is in one pool. */
public record Rollout(NpuPool pool, List<Member> members) {
  /** Recoveries, then canaries, then idle nodes, so that a long job holds up as few as can be. */
  public static final Comparator<Member> ORDER =
      Comparator.comparing((Member member) -> !member.recovery())
          .thenComparing(member -> !member.canary())
          .thenComparing(Member::busy)
          .thenComparing(Member::name);

  /** Picks the pool's nodes out of all. */
  public static Rollout of(NpuPool pool, Collection<Member> all) {
    return new Rollout(pool, all.stream().filter(each -> each.pool().equals(pool.name())).toList());
  }

  /** Returns what a node is allowed, given all nodes, itself included. */
  public static Permits permits(Member node, Policies policies, Collection<Member> all) {
    boolean halted = isRecoveryHalted(policies, all);
    long rebooting = all.stream().filter(each -> each.step() == Step.REBOOTING).count();
    Optional<Rollout> rollout = policies.pool(node.pool()).map(pool -> of(pool, all));
    return new Permits(
        node.eligible() && rollout.filter(each -> each.next(halted).contains(node)).isPresent(),
        rollout.filter(each -> each.count(Member::failedUpgrade) > 0).isPresent(),
        rebooting < policies.settings().rebootBudget().maxConcurrent(),
        halted);
  }

  /** A first failed probe counts, since nodes that fail together reach their third apart. */
  public static boolean isRecoveryHalted(Policies policies, Collection<Member> all) {
    return all.stream().filter(Member::failing).count()
        >= policies.settings().rebootBudget().haltAt();
  }

  /** Returns how many nodes may be out at once. A value that breaks the rules allows none. */
  public int limit() {
    String limit = pool.spec().upgrade().maxUnavailable();
    if (limit.matches("[0-9]{1,3}%")) {
      return Math.max(1, members.size() * Integer.parseInt(limit.replace("%", "")) / 100);
    }
    return limit.matches("[0-9]{1,10}")
        ? (int) Math.min(Integer.MAX_VALUE, Long.parseLong(limit))
        : 0;
  }

  /** Returns the nodes that may be taken out now. */
  public List<Member> next(boolean recoveryHalted) {
    boolean stopped = stop().isPresent();
    boolean canariesFirst = awaitedCanaries().isPresent();
    return members.stream()
        .filter(member -> member.eligible() && !member.out())
        .filter(
            member ->
                member.recovery()
                    ? !recoveryHalted
                    : !stopped && (member.canary() || !canariesFirst))
        .sorted(ORDER)
        .limit(Math.max(0, limit() - count(Member::out)))
        .toList();
  }

  /** Says why no upgrade may begin. */
  public Optional<Blocker> stop() {
    List<String> failed = names(Member::failedUpgrade);
    if (!failed.isEmpty()) {
      return Optional.of(
          new Blocker(
              "NodeFailed",
              "The rollout has stopped, because %s failed. Retry there, or restore the version."
                  .formatted(Texts.some(failed))));
    }
    return pool.spec().upgrade().paused() ? Optional.of(Drains.PAUSED) : Optional.empty();
  }

  /** Says why only canaries may begin. */
  public Optional<Blocker> awaitedCanaries() {
    if (pool.spec().upgrade().canarySelector().isEmpty()) {
      return Optional.empty();
    }
    // Until a node has been judged by the present spec, nobody knows whether it is a canary.
    String revision = Member.revisionOf(pool);
    List<String> awaited =
        names(
            member ->
                !member.revision().equals(revision)
                    || (member.canary() && (!member.upToDate() || !member.driverReady())));
    if (!awaited.isEmpty()) {
      return Optional.of(
          new Blocker("WaitingForCanaries", "The canaries go first: " + Texts.some(awaited) + "."));
    }
    return count(Member::canary) > 0
        ? Optional.empty()
        : Optional.of(
            new Blocker(
                "NoCanary",
                "upgrade.canarySelector selects no node of the pool. Label one, or remove it."));
  }

  /** Tells whether every node has been looked at under the pool's present spec. */
  public boolean isJudged() {
    String revision = Member.revisionOf(pool);
    return count(member -> !member.revision().equals(revision)) == 0;
  }

  int count(Predicate<Member> wanted) {
    return (int) members.stream().filter(wanted).count();
  }

  List<String> names(Predicate<Member> wanted) {
    return members.stream().filter(wanted).map(Member::name).sorted().toList();
  }
}
