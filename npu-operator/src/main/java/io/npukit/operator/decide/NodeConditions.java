package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Condition;
import io.npukit.operator.api.Condition.Truth;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Part;
import java.util.List;
import java.util.Optional;

/** A node's status. Ready says that it can run NPU pods, also on a driver that is due to change. */
public final class NodeConditions {
  static final String DRIVER_READY = "DriverReady";
  static final String UP_TO_DATE = "UpToDate";
  static final Blocker PLUGIN_NOT_READY =
      new Blocker("PluginNotReady", "The node has no ready plugin pod. See the pool's components.");

  private static final String RUNTIME_READY = "RuntimeReady";
  private static final String DEVICES_EXPOSED = "DevicesExposed";
  private static final String HCCN_READY = "HccnReady";

  private NodeConditions() {}

  /** Returns the status that records a state. The agent's report stays as it is. */
  public static NpuNode.Status status(Situation situation, Progress at) {
    NpuNode record = situation.record();
    return new NpuNode.Status(
        record.metadata().generation(),
        at.step(),
        at.deadline(),
        at.blockedBy(),
        at.operation(),
        at.history(),
        conditions(situation, at),
        record.status().host());
  }

  private static List<Condition> conditions(Situation situation, Progress at) {
    NpuNode record = situation.record();
    Conditions conditions =
        new Conditions(
            record.status().conditions(), record.metadata().generation(), situation.now());
    Assignment assignment = situation.assignment();
    Optional<Blocker> unknown =
        assignment.pool().isEmpty() ? assignment.problem() : situation.silence();
    if (unknown.isPresent()) {
      List.of(
              Conditions.READY,
              DRIVER_READY,
              UP_TO_DATE,
              RUNTIME_READY,
              DEVICES_EXPOSED,
              HCCN_READY)
          .forEach(type -> conditions.add(type, Truth.UNKNOWN, unknown.get()));
    } else {
      observed(conditions, situation, at, situation.host().orElseThrow());
    }
    conditions.unless(
        "Assigned", assignment.problem(), "OnePool", "The pool is " + assignment.poolName() + ".");
    return conditions.list();
  }

  private static void observed(
      Conditions conditions, Situation situation, Progress at, HostReport host) {
    Optional<Blocker> driver = Health.problem(host);
    Optional<Blocker> runtime = Runtimes.problem(situation, at, host);
    Optional<Blocker> devices = devices(situation, at);
    Optional<Blocker> hccn = hccn(situation, host.hccn());
    Optional<Blocker> unready =
        out(at).or(() -> driver).or(() -> runtime).or(() -> devices).or(() -> hccn);
    Optional<Blocker> noAgent = Upgrades.agentProblem(situation);
    if (unready.isEmpty() && noAgent.isPresent()) {
      conditions.add(Conditions.READY, Truth.UNKNOWN, noAgent.get());
    } else {
      conditions.unless(Conditions.READY, unready, "Serving", "The node can run NPU pods.");
    }
    HostReport.Probe probe = host.probe();
    conditions.unless(
        DRIVER_READY,
        driver,
        "ChipsAnswer",
        "%d chips answer through driver %s.".formatted(probe.chips(), probe.version()));
    conditions.unless(
        UP_TO_DATE, outdated(situation, at, host), "Installed", "The node has the wanted driver.");
    conditions.unless(
        RUNTIME_READY,
        runtime,
        Codec.word(situation.policies().settings().runtime().integration()),
        "The runtime is %s.".formatted(Texts.quoted(situation.node().runtime())));
    conditions.unless(
        DEVICES_EXPOSED,
        devices,
        Codec.word(situation.pool().devices().owner()),
        "The chips are exposed as the pool asks.");
    if (hccn.isEmpty() && (!situation.pool().hccn().observe() || !isReady(host.hccn()))) {
      String reason = situation.pool().hccn().observe() ? "NotApplicable" : "NotObserved";
      conditions.add(HCCN_READY, Truth.UNKNOWN, new Blocker(reason, "No port is looked at."));
    } else {
      conditions.unless(HCCN_READY, hccn, "LinksUp", "Every chip's port is up.");
    }
  }

  private static Optional<Blocker> out(Progress at) {
    return at.reach() == Operation.Reach.NONE
        ? Optional.empty()
        : Optional.of(
            new Blocker(Codec.word(at.step()), "The operator has taken the node out of service."));
  }

  private static Optional<Blocker> outdated(Situation situation, Progress at, HostReport host) {
    Target target = situation.target();
    String wanted = target.driver().version();
    boolean done =
        target.isOnDisk(host)
            && (!host.probe().passed() || Target.fits(wanted, host.probe().version()))
            && (at.operation().isEmpty() || at.isRecovery());
    String step = Codec.word(at.step());
    return done
        ? Optional.empty()
        : at.blockedBy().or(() -> Optional.of(new Blocker(step, "The pool wants " + wanted + ".")));
  }

  private static Optional<Blocker> devices(Situation situation, Progress at) {
    NpuPool.Owner owner = situation.pool().devices().owner();
    if (Wishes.hasTwoOwners(situation, at)) {
      return Optional.of(
          new Blocker(
              "TwoOwners",
              "Our plugin stays beside another owner for the claims of %s. The node has the taint %s until those pods have ended."
                  .formatted(
                      Texts.pods(situation.pods().stream().filter(PodFacts::mayHoldClaim).toList()),
                      Names.TWO_OWNERS)));
    } else if (owner == NpuPool.Owner.NONE) {
      return Optional.empty();
    } else if (owner == NpuPool.Owner.HAMI) {
      return Rivals.hasHami(situation)
          ? Optional.empty()
          : Optional.of(
              new Blocker(
                  "HamiAbsent", "The pool leaves the chips to HAMi, which is not on the node."));
    }
    boolean ready = situation.hasReady(Part.PLUGIN, Wishes.pluginPool(situation, at));
    return Rivals.otherOwner(situation)
        .or(() -> ready ? Optional.empty() : Optional.of(PLUGIN_NOT_READY));
  }

  /** Anything but a good report is a problem, the lack of one included. */
  private static Optional<Blocker> hccn(Situation situation, HostReport.HccnReport report) {
    if (!situation.pool().hccn().observe()) {
      return Optional.empty();
    }
    return switch (report.state()) {
      case READY, NOT_APPLICABLE -> Optional.empty();
      case OFF ->
          Optional.of(new Blocker("NotObserved", "The agent has yet to look at the ports."));
      case NOT_READY ->
          Optional.of(
              new Blocker(
                  Texts.reason(report.reason(), "HccnNotReady"), Texts.quoted(report.message())));
    };
  }

  private static boolean isReady(HostReport.HccnReport report) {
    return report.state() == HostReport.Finding.READY;
  }
}
