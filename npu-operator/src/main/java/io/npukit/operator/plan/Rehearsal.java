package io.npukit.operator.plan;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Condition;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Step;
import io.npukit.operator.api.Task;
import io.npukit.operator.decide.Member;
import io.npukit.operator.decide.NodeConditions;
import io.npukit.operator.decide.Permits;
import io.npukit.operator.decide.PodFacts;
import io.npukit.operator.decide.Policies;
import io.npukit.operator.decide.Progress;
import io.npukit.operator.decide.Situation;
import io.npukit.operator.decide.Steps;
import io.npukit.operator.decide.Wishes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Takes one node through the controller's own steps, in a world where all goes well, and notes what
 * happens on the way. Not thread-safe.
 */
final class Rehearsal {
  /** An operation takes about 20 rounds. */
  private static final int MAX_ROUNDS = 500;

  private static final Set<String> TELLING = Set.of("Assigned", "RuntimeReady", "DevicesExposed");

  private final Site live;
  private final Policies policies;
  private final Instant now;
  private final Set<String> images = new TreeSet<>();
  private final Set<String> waitsFor = new TreeSet<>();
  private final Set<String> evicts = new TreeSet<>();
  private final Set<String> restarts = new TreeSet<>();
  private Site site;
  private Plan.Work work = Plan.Work.NONE;
  private Plan.Reboot reboot = Plan.Reboot.NONE;
  private boolean needsApproval;
  private int turn;

  Rehearsal(Site live, Policies policies, Instant now) {
    this.live = live;
    this.site = live;
    this.policies = policies;
    this.now = now;
  }

  Situation situation() {
    return site.under(policies, now);
  }

  Member member() {
    return Member.of(situation(), progress());
  }

  NpuNode.Spec spec() {
    return site.record().spec();
  }

  void takeTurn(int number, Permits permits) {
    turn = number;
    settle(permits);
  }

  /** Goes on until neither the operator nor the world has more to do. */
  void settle(Permits permits) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Site before = site;
      step(permits);
      if (site.equals(before) && !endJobs() && !approve(permits)) {
        return;
      }
    }
    throw new IllegalStateException("The steps of node " + live.node().name() + " never end.");
  }

  private void step(Permits permits) {
    Situation situation = situation();
    Progress next = Steps.next(situation, permits);
    site = site.withRecord(spec(), NodeConditions.status(situation, next));
    Wishes wishes = Wishes.of(situation(), next);
    note(next, wishes);
    if (!wishes.spec().runtime().equals(spec().runtime())) {
      site = site.host().map(IdealAgent::forgetRuntime).map(site::withHost).orElse(site);
    }
    site = site.withRecord(wishes.spec(), site.record().status());
    site = IdealAgent.obey(IdealCluster.grant(site, wishes, live, now));
  }

  private void note(Progress at, Wishes wishes) {
    if (at.operation().isPresent() && at.step() != Step.FAILED && at.step() != Step.UNCORDONING) {
      work = Plan.Work.valueOf(at.operation().get().purpose().name());
    } else if (at.step() == Step.UNCORDONING && at.reach() != Operation.Reach.CHANGED) {
      work = Plan.Work.NONE;
    }
    if (at.step() == Step.INSTALLING && site.host().isPresent() && reboot == Plan.Reboot.NONE) {
      reboot = IdealAgent.rebootFor(at.operation().orElseThrow().driver(), site.host().get());
    } else if (at.step() == Step.REBOOTING && reboot == Plan.Reboot.NONE) {
      reboot = Plan.Reboot.EXPECTED;
    }
    for (Task task : wishes.start()) {
      if (task instanceof Task.Fetch fetch) {
        images.add(fetch.source().image());
      }
    }
    wishes.evict().forEach(pod -> evicts.add(pod.id()));
    for (PodFacts pod : live.pods()) {
      if (wishes.labels().keySet().stream()
          .anyMatch(it -> IdealCluster.isPlacedBy(it, pod, live))) {
        restarts.add(pod.id());
      }
    }
    if (wishes.spec().runtime().editConfig()
        && wishes.spec().runtime().name().equals("containerd")
        && !wishes.spec().runtime().equals(spec().runtime())) {
      restarts.add("containerd");
    }
  }

  /** A DaemonSet's pod is the one kind that neither ends nor can be evicted. */
  private boolean endJobs() {
    Step step = progress().step();
    List<PodFacts> holders =
        step == Step.DRAINING || step == Step.AWAITING_REBOOT ? situation().holders() : List.of();
    holders.stream().map(PodFacts::id).filter(id -> !evicts.contains(id)).forEach(waitsFor::add);
    List<PodFacts> ending =
        holders.stream().filter(pod -> !pod.comesBack() || pod.terminating()).toList();
    site = site.withPods(site.pods().stream().filter(pod -> !ending.contains(pod)).toList());
    return !ending.isEmpty();
  }

  /** Gives the approval if that makes a difference. */
  private boolean approve(Permits permits) {
    String request = progress().operation().map(Operation::rebootRequest).orElse("");
    Site approved = site.annotated(Names.APPROVE_REBOOT, request);
    if (Steps.next(approved.under(policies, now), permits).equals(progress())) {
      return false;
    }
    site = approved;
    needsApproval = true;
    return true;
  }

  Plan.Node result() {
    Optional<HostReport.Installed> installed = live.host().flatMap(HostReport::installed);
    Driver wanted = situation().target().driver();
    boolean installs = work == Plan.Work.UPGRADE || work == Plan.Work.REINSTALL;
    return new Plan.Node(
        live.node().name(),
        new Plan.Transition(live.record().spec().pool(), spec().pool()),
        work,
        Progress.of(live.record().status()).reach() != Operation.Reach.NONE,
        turn,
        transition(installed.map(HostReport.Installed::version), installs, wanted.version()),
        transition(
            installed.map(HostReport.Installed::firmwareVersion),
            installs,
            wanted.firmwareVersion()),
        List.copyOf(images),
        List.copyOf(waitsFor),
        List.copyOf(evicts),
        reboot,
        needsApproval,
        List.copyOf(restarts),
        blockers());
  }

  private static Plan.Transition transition(Optional<String> has, boolean installs, String wanted) {
    return new Plan.Transition(
        has.orElse(""), installs && !wanted.isEmpty() ? wanted : has.orElse(""));
  }

  /** Leaves out what only an agent's next report can tell, and what follows from a blocker. */
  private List<Blocker> blockers() {
    Optional<Blocker> stuck = progress().blockedBy();
    Stream<Blocker> conditions =
        site.record().status().conditions().stream()
            .filter(it -> it.status() == Condition.Truth.FALSE && TELLING.contains(it.type()))
            .filter(it -> !it.reason().equals("NotObserved"))
            .filter(it -> stuck.isEmpty() || !it.reason().equals("PluginNotReady"))
            .map(it -> new Blocker(it.reason(), it.message()));
    return Stream.concat(stuck.stream(), conditions).distinct().toList();
  }

  private Progress progress() {
    return Progress.of(site.record().status());
  }
}
