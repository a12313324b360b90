package io.npukit.operator.plan;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Step;
import io.npukit.operator.decide.Member;
import io.npukit.operator.decide.Permits;
import io.npukit.operator.decide.Policies;
import io.npukit.operator.decide.Rollout;
import io.npukit.operator.decide.Texts;
import io.npukit.operator.decide.Windows;
import io.npukit.operator.workloads.Components;
import io.npukit.operator.workloads.WantedDaemonSets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Rehearses a change on every node, turn by turn. Pure. */
final class Forecast {
  /** A weekly window may fall into the hour that a change of the clocks skips. */
  private static final Duration HORIZON = Duration.ofDays(8);

  private static final Comparator<Plan.Node> ORDER =
      Comparator.comparing((Plan.Node node) -> node.pool().to())
          .thenComparing(node -> !node.underWay())
          .thenComparing(node -> node.turn() == 0)
          .thenComparing(Plan.Node::turn);

  private final Policies policies;
  private final Map<String, Rehearsal> rehearsals = new TreeMap<>();
  private final Map<String, Member> members = new TreeMap<>();

  private Forecast(List<Site> sites, Policies policies, Instant now) {
    this.policies = policies;
    sites.forEach(site -> rehearsals.put(site.node().name(), new Rehearsal(site, policies, now)));
    rehearsals.forEach((name, rehearsal) -> members.put(name, rehearsal.member()));
  }

  static boolean usesDra(NpuPool pool) {
    return pool.spec().devices().owner() == NpuPool.Owner.DRA;
  }

  static Plan of(Snapshot live, Resources proposed, boolean lacksDra, Instant now) {
    Policies before = live.resources().policies();
    Policies after = proposed.policies();
    boolean valid = after.clusterProblems().isEmpty();
    // A window only delays, so the rehearsal takes place in one.
    Forecast forecast =
        new Forecast(live.sites(), valid ? proposed.withoutWindows().policies() : after, now);
    forecast.rehearse();
    ImageList images = new ImageList(live.installation(), after, live.sites(), now);
    return new Plan(
        Plan.Change.between(
            before.cluster().map(NpuCluster::spec), after.cluster().map(NpuCluster::spec)),
        forecast.pools(before, lacksDra),
        forecast.rehearsals.values().stream().map(Rehearsal::result).sorted(ORDER).toList(),
        workloads(live.installation(), before, after),
        images.references(),
        images.gaps(),
        valid ? nextWindow(after.settings().rebootBudget().windows(), now) : "");
  }

  private void rehearse() {
    rehearsals.forEach(
        (name, rehearsal) -> {
          rehearsal.settle(permits(rehearsal, false));
          members.put(name, rehearsal.member());
        });
    Map<String, Integer> turns = new TreeMap<>();
    for (List<Member> next = next(); !next.isEmpty(); next = next()) {
      next.stream()
          .map(Member::pool)
          .distinct()
          .forEach(pool -> turns.merge(pool, 1, Integer::sum));
      for (Member member : next) {
        Rehearsal rehearsal = requireNonNull(rehearsals.get(member.name()));
        rehearsal.takeTurn(turns.getOrDefault(member.pool(), 0), permits(rehearsal, true));
        members.put(member.name(), rehearsal.member());
        if (member.equals(members.get(member.name()))) {
          throw new IllegalStateException("Node " + member.name() + " does not take its turn.");
        }
      }
    }
  }

  private List<Member> next() {
    boolean halted = Rollout.isRecoveryHalted(policies, members.values());
    return policies.pools().stream()
        .flatMap(pool -> Rollout.of(pool, members.values()).next(halted).stream())
        .toList();
  }

  /** The budget of concurrent reboots only delays, as a window does. */
  private Permits permits(Rehearsal rehearsal, boolean start) {
    Permits real = Rollout.permits(rehearsal.member(), policies, members.values());
    return new Permits(start, real.rolloutFailed(), true, real.recoveryHalted());
  }

  private List<Plan.Pool> pools(Policies before, boolean lacksDra) {
    return Stream.concat(before.pools().stream(), policies.pools().stream())
        .map(NpuPool::name)
        .distinct()
        .sorted()
        .map(name -> pool(name, before.pool(name), lacksDra))
        .toList();
  }

  private Plan.Pool pool(String name, Optional<NpuPool> before, boolean lacksDra) {
    Optional<NpuPool> after = policies.pool(name);
    Optional<Rollout> rollout = after.map(pool -> Rollout.of(pool, members.values()));
    return new Plan.Pool(
        name,
        Plan.Change.between(before.map(NpuPool::spec), after.map(NpuPool::spec)),
        rollout.map(each -> each.members().size()).orElse(0),
        rollout.map(Rollout::limit).orElse(0),
        Stream.of(
                policies.problemsOf(name).stream().map(text -> new Blocker("InvalidSpec", text)),
                after
                    .filter(pool -> lacksDra && usesDra(pool))
                    .map(pool -> new Blocker("NoDraApi", Components.NO_DRA))
                    .stream(),
                rollout.flatMap(Forecast::holdUp).stream())
            .flatMap(blockers -> blockers)
            .toList());
  }

  private static Optional<Blocker> holdUp(Rollout rollout) {
    if (rollout.members().stream().noneMatch(member -> member.step() == Step.QUEUED)) {
      return Optional.empty();
    }
    List<String> out = rollout.members().stream().filter(Member::out).map(Member::name).toList();
    return rollout
        .stop()
        .or(rollout::awaitedCanaries)
        .or(
            () ->
                Optional.of(
                        new Blocker(
                            "NodesStayOut", "The queue waits for %s.".formatted(Texts.some(out))))
                    .filter(any -> out.size() >= rollout.limit()));
  }

  private static List<Plan.Workload> workloads(
      Installation installation, Policies before, Policies after) {
    Map<String, JsonElement> old = templates(installation, before);
    Map<String, JsonElement> fresh = templates(installation, after);
    Set<String> names = new TreeSet<>(old.keySet());
    names.addAll(fresh.keySet());
    return names.stream()
        .map(
            name ->
                new Plan.Workload(
                    name,
                    Plan.Change.between(
                        Optional.ofNullable(old.get(name)), Optional.ofNullable(fresh.get(name)))))
        .filter(workload -> workload.change() != Plan.Change.UNCHANGED)
        .toList();
  }

  private static Map<String, JsonElement> templates(Installation installation, Policies policies) {
    Map<String, JsonElement> templates = new TreeMap<>();
    for (JsonObject set :
        WantedDaemonSets.of(installation, policies.settings(), policies.pools())) {
      templates.put(KubeJson.text(set, "metadata", "name"), KubeJson.at(set, "spec", "template"));
    }
    return templates;
  }

  private static String nextWindow(List<NpuCluster.Window> windows, Instant now) {
    Instant minute = now.truncatedTo(ChronoUnit.MINUTES);
    return Stream.iterate(minute, time -> time.plusSeconds(60))
        .limit(HORIZON.toMinutes())
        .filter(time -> Windows.isOpen(windows, time))
        .findFirst()
        .filter(now::isBefore)
        .map(Instant::toString)
        .orElse("");
  }
}
