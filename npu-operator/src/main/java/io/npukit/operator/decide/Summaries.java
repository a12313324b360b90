package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Condition.Truth;
import io.npukit.operator.api.Metadata;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Rules;
import io.npukit.operator.api.Step;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The status of a pool and of the cluster, from their nodes and components. */
public final class Summaries {
  private static final String PROGRESSING = "Progressing";

  private Summaries() {}

  /** A pool is not Ready from the start of a rollout to its end, so the condition does not flap. */
  public static NpuPool.Status ofPool(
      NpuPool pool,
      Policies policies,
      Collection<Member> all,
      List<Component> components,
      Instant now) {
    Rollout rollout = Rollout.of(pool, all);
    long generation = pool.metadata().generation();
    Conditions conditions = new Conditions(pool.status().conditions(), generation, now);
    conditions.unless(
        Conditions.READY,
        invalid(policies.problemsOf(pool.name()))
            .or(() -> nodes("NodesFailed", "have failed", rollout.members(), Summaries::hasFailed))
            .or(
                () ->
                    nodes(
                        "NodesOutdated",
                        "lack the wanted driver",
                        rollout.members(),
                        m -> !m.upToDate()))
            .or(() -> nodes("NodesNotReady", "are not ready", rollout.members(), m -> !m.ready()))
            .or(() -> unready(components)),
        "AllNodesReady",
        "Every node has the wanted driver, and can run NPU pods.");
    progressing(conditions, rollout);
    components.stream()
        .filter(component -> component.name().equals(Component.DEVICE_CLASSES))
        .forEach(classes -> draAvailable(conditions, classes));
    conditions.when(
        "Conflict", overlap(pool, all), "NoOverlap", "No other pool selects its nodes.");
    return new NpuPool.Status(
        generation,
        rollout.members().size(),
        rollout.count(Member::ready),
        rollout.count(Member::upToDate),
        rollout.count(Member::out),
        rollout.count(Summaries::hasFailed),
        components,
        conditions.list());
  }

  /** Nodes without a pool are not the operator's, and do not keep the cluster from being Ready. */
  public static NpuCluster.Status ofCluster(
      NpuCluster cluster,
      Policies policies,
      Collection<Member> all,
      List<Component> components,
      Instant now) {
    Metadata metadata = cluster.metadata();
    Conditions conditions =
        new Conditions(cluster.status().conditions(), metadata.generation(), now);
    conditions.unless(
        Conditions.READY,
        invalid(Rules.problems(cluster))
            .or(() -> unready(components))
            .or(
                () ->
                    nodes(
                        "NodesNotReady",
                        "are not ready",
                        all,
                        m -> !m.pool().isEmpty() && !m.ready())),
        "AllReady",
        "Every component, and every node of a pool, is ready.");
    List<String> foreign =
        all.stream().flatMap(member -> member.foreign().stream()).distinct().sorted().toList();
    conditions.when(
        "ForeignInstallation",
        Optional.of(foreign).filter(found -> !found.isEmpty()).map(Rivals::foreign),
        "NoneFound",
        "No other delivery has a plugin or a driver installer on an NPU node.");
    conditions.when(
        "RecoveryHalted",
        Optional.of(Reboots.HALTED).filter(any -> Rollout.isRecoveryHalted(policies, all)),
        "FewFailures",
        "Fewer nodes' chips are failing than rebootBudget.haltAt.");
    return new NpuCluster.Status(
        metadata.generation(),
        all.size(),
        (int) all.stream().filter(Member::ready).count(),
        components,
        conditions.list());
  }

  private static void draAvailable(Conditions conditions, Component classes) {
    conditions.unless(
        "DraAvailable",
        classes.state() == Component.State.SKIPPED
            ? Optional.of(new Blocker("NoDraApi", classes.message()))
            : unready(List.of(classes)),
        "ClassesExist",
        "The cluster serves resource.k8s.io/v1, and has the DeviceClasses.");
  }

  private static void progressing(Conditions conditions, Rollout rollout) {
    Predicate<Member> inOperation = member -> member.step().compareTo(Step.PREPARING) >= 0;
    if (rollout.count(inOperation) == 0) {
      conditions.add(PROGRESSING, Truth.FALSE, new Blocker("Idle", "No node is being worked on."));
      return;
    }
    List<String> out = rollout.names(Member::out);
    String holding =
        out.isEmpty() ? "" : "Out, of at most %d: %s.".formatted(rollout.limit(), Texts.some(out));
    boolean upgrades = rollout.count(inOperation.and(member -> !member.recovery())) > 0;
    Optional<Blocker> stop = rollout.stop().filter(any -> upgrades);
    Blocker working =
        rollout
            .awaitedCanaries()
            .filter(any -> upgrades)
            .orElse(
                new Blocker(
                    "RollingOut",
                    "Nodes with work left: %d.".formatted(rollout.count(inOperation))));
    conditions.add(
        PROGRESSING,
        stop.isEmpty() ? Truth.TRUE : Truth.FALSE,
        stop.orElse(working).adding(holding));
  }

  private static Optional<Blocker> overlap(NpuPool pool, Collection<Member> all) {
    List<Member> shared =
        all.stream()
            .filter(member -> member.matches().size() > 1 && member.matches().contains(pool.name()))
            .toList();
    List<String> pools =
        shared.stream().flatMap(member -> member.matches().stream()).distinct().sorted().toList();
    return nodes(
        "PoolOverlap", "have more than one of the pools " + Texts.some(pools), shared, any -> true);
  }

  private static Optional<Blocker> invalid(List<String> problems) {
    return problems.isEmpty()
        ? Optional.empty()
        : Optional.of(new Blocker("InvalidSpec", Texts.quoted(String.join(" ", problems))));
  }

  private static Optional<Blocker> nodes(
      String reason, String which, Collection<Member> members, Predicate<Member> wanted) {
    List<String> names = members.stream().filter(wanted).map(Member::name).sorted().toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Blocker(reason, "These nodes %s: %s.".formatted(which, Texts.some(names))));
  }

  private static Optional<Blocker> unready(List<Component> components) {
    return first(components, Component.State.FAILED, "ComponentFailed")
        .or(() -> first(components, Component.State.PROGRESSING, "ComponentProgressing"));
  }

  private static Optional<Blocker> first(
      List<Component> components, Component.State state, String reason) {
    return components.stream()
        .filter(component -> component.state() == state)
        .findFirst()
        .map(each -> new Blocker(reason, each.name() + " is not ready.").adding(each.message()));
  }

  private static boolean hasFailed(Member member) {
    return member.step() == Step.FAILED;
  }
}
