package io.npukit.operator.control;

import io.npukit.kube.KubeException;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.decide.Discovery;
import io.npukit.operator.decide.Member;
import io.npukit.operator.decide.NodeConditions;
import io.npukit.operator.decide.Notice;
import io.npukit.operator.decide.Progress;
import io.npukit.operator.decide.Situation;
import io.npukit.operator.decide.Wishes;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one node a step further. The watches only say whether there is work. Whatever is done in
 * an operation rests on reads from the API server, so a watch that lags can delay it but not
 * mislead it. Thread-safe, for different nodes.
 */
final class NodeController {
  private static final Logger log = LoggerFactory.getLogger(NodeController.class);
  private static final Duration EVICTION_PERIOD = Duration.ofSeconds(5);

  private final Caches caches;
  private final Situations situations;
  private final Fleet fleet;
  private final Records records;
  private final Effects effects;

  NodeController(
      Caches caches, Situations situations, Fleet fleet, Records records, Effects effects) {
    this.caches = caches;
    this.situations = situations;
    this.fleet = fleet;
    this.records = records;
    this.effects = effects;
  }

  /**
   * Enters what is recorded of a node in the fleet. All nodes must be there before any decision.
   */
  void enrol(String name) {
    situations
        .cached(name)
        .filter(situation -> situation.node().hasNpus() || isRecorded(situation))
        .ifPresent(situation -> fleet.note(situation, Progress.of(situation.record().status())));
  }

  /** Returns when to look again, if time alone may bring a change. Each write brings a pass too. */
  Optional<Duration> reconcile(String name) throws KubeException {
    situations.lookUpClaims(name);
    Optional<Situation> cached = situations.cached(name);
    if (cached.isEmpty()) {
      fleet.forget(name);
      Optional<NpuNode> orphan = caches.records.get(name);
      if (orphan.isPresent()) {
        records.delete(orphan.get());
      }
      return Optional.empty();
    }
    Situation situation = cached.get();
    if (!isRecorded(situation)) {
      adopt(situation);
      return Optional.empty();
    }
    Progress recorded = Progress.of(situation.record().status());
    Progress next = fleet.foresee(situation);
    boolean doubted =
        fleet
            .member(name)
            .filter(known -> differInGrants(known, Member.of(situation, recorded)))
            .isPresent();
    if (!doubted) {
      fleet.note(situation, recorded);
    }
    boolean inOperation = recorded.operation().isPresent() || next.operation().isPresent();
    if (doubted || (inOperation && !isSettled(situation, next))) {
      Optional<Situations.Fresh> fresh = situations.fresh(name);
      return fresh.isEmpty()
          ? Optional.empty()
          : advance(
              fresh.get().situation(),
              fleet.decide(fresh.get().situation()),
              fresh.get().nodeVersion());
    }
    return advance(situation, next, "");
  }

  private void adopt(Situation situation) throws KubeException {
    Wishes wishes = Wishes.of(situation, Progress.of(situation.record().status()));
    if (situation.node().hasNpus()) {
      records.create(situation.node(), wishes.spec());
    } else if (Discovery.hasFoundNpus(situation)) {
      effects.label(situation.node(), Map.of(Names.PRESENT, "true"));
    } else {
      fleet.forget(situation.node().name());
      effects.taint(situation.node(), wishes.taint());
      effects.label(situation.node(), wishes.labels());
    }
  }

  private Optional<Duration> advance(Situation situation, Progress next, String nodeVersion)
      throws KubeException {
    NpuNode record = situation.record();
    Progress recorded = Progress.of(record.status());
    if (!next.equals(recorded)) {
      record(situation, recorded, next);
      return Optional.empty();
    }
    Wishes wishes = Wishes.of(situation, recorded);
    if (!wishes.spec().equals(record.spec())) {
      // First, so that an order is gone before the node is given back.
      records.writeSpec(record, wishes.spec());
      return Optional.empty();
    }
    records.writeStatus(record, NodeConditions.status(situation, recorded));
    effects.apply(situation, wishes, nodeVersion);
    if (!situation.node().hasNpus() && recorded.operation().isEmpty()) {
      records.delete(record);
    }
    return wishes.evict().isEmpty()
        ? recorded
            .deadline()
            .map(deadline -> Duration.between(situation.now(), deadline))
            .filter(wait -> !wait.isNegative())
        : Optional.of(EVICTION_PERIOD);
  }

  private void record(Situation situation, Progress from, Progress to) throws KubeException {
    NpuNode record = situation.record();
    Notice.announcing(situation, from, to).ifPresent(notice -> effects.tell(situation, notice));
    records.writeStatus(record, NodeConditions.status(situation, to));
    fleet.note(situation, to);
    if (from.step() != to.step()) {
      log.info(
          "Node {} is now {}. {}",
          record.metadata().name(),
          Codec.word(to.step()),
          to.blockedBy().map(blocker -> blocker.message()).orElse(""));
    }
    Notice.following(from, to).ifPresent(notice -> effects.tell(situation, notice));
  }

  private static boolean isSettled(Situation situation, Progress next) {
    Wishes wishes = Wishes.of(situation, next);
    return NodeConditions.status(situation, next).equals(situation.record().status())
        && wishes.spec().equals(situation.record().spec())
        && wishes.areMet();
  }

  /** So it is after a write whose answer was lost, and while a watch is behind. */
  private static boolean differInGrants(Member known, Member cached) {
    return (known.out() || cached.out())
        && (known.out() != cached.out() || known.step() != cached.step());
  }

  private static boolean isRecorded(Situation situation) {
    return !situation.record().metadata().uid().isEmpty();
  }
}
