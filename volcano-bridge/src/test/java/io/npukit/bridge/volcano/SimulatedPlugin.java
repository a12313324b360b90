package io.npukit.bridge.volcano;

import static java.util.stream.Collectors.toSet;

import io.npukit.allocator.Policy;
import io.npukit.bridge.volcano.ChipPlanner.Plan;
import io.npukit.bridge.volcano.ChipPlanner.Question;
import io.npukit.bridge.volcano.Identification.Doubt;
import io.npukit.bridge.volcano.Identification.Target;
import io.npukit.bridge.volcano.Identification.Verdict;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.Placer;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Tenancy;
import io.npukit.node.ledger.Token;
import io.npukit.volcano.DeviceType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The pure parts, joined as {@link VolcanoArbiter} and {@link PodSearch} join them, but with no
 * thread and no clock: what those wait for happens at once.
 */
final class SimulatedPlugin {
  static final DeviceType TYPE = new DeviceType("Ascend910");
  static final String NODE = "node1";
  private static final Placer PLACER = new Placer(Policy.compact(), false);
  private static final Duration ROUND_LIFE = Duration.ofSeconds(5);

  /** The API server's pods. */
  interface Api {
    List<BoundPod> list();

    /** Lets the kubelet report the pods that it has rejected. */
    void awaitStatuses();
  }

  private record Decision(Optional<Target> target, Plan plan) {}

  final Set<PhysicalId> broken = new TreeSet<>();
  boolean polls;
  boolean readsCheckpoint = true;
  boolean readsListing = true;

  private final NodeSnapshot hardware;
  private final SimulatedKubelet kubelet;
  private final Api api;
  private Tenancy tenancy = Tenancy.of(Ledger.EMPTY);
  private Admissions past = Admissions.NONE;
  private Optional<List<BoundPod>> cache = Optional.empty();
  private Instant now = Instant.EPOCH;
  private Instant lastCall = Instant.EPOCH;

  SimulatedPlugin(NodeSnapshot hardware, SimulatedKubelet kubelet, Api api) {
    this.hardware = hardware;
    this.kubelet = kubelet;
    this.api = api;
  }

  List<PhysicalId> chips() {
    return hardware.chips().stream().map(ChipStatus::id).toList();
  }

  NodeSnapshot snapshot() {
    return new NodeSnapshot(
        hardware.driver(),
        hardware.product(),
        hardware.setup(),
        List.of(),
        hardware.chips().stream().map(this::status).toList(),
        true,
        tenancy.occupancy(chips()),
        List.of());
  }

  Set<Token> healthyTokens() {
    Set<Token> tokens = new TreeSet<>();
    tenancy
        .occupancy(chips())
        .aliases()
        .pairs()
        .forEach(
            (token, chip) -> {
              if (!broken.contains(chip)) {
                tokens.add(token);
              }
            });
    return tokens;
  }

  Set<PhysicalId> published() {
    return ChipSets.ids(ChipViews.lists(snapshot(), TYPE, List.of()).free());
  }

  /** Returns the annotations that it would write to the pod, by what its cache shows. */
  Map<String, String> marks(String uid) {
    PodMarks marks =
        new PodMarks(snapshot(), TYPE, Optional.empty(), PublishSettings.ServerId.NODE_IP);
    return cache.orElse(List.of()).stream()
        .filter(pod -> pod.kubeletUid().equals(uid))
        .findFirst()
        .map(marks::changes)
        .orElse(Map.of());
  }

  void pass(Duration time) {
    now = now.plus(time);
    tenancy = tenancy.at(now);
  }

  void restart(boolean keepsLedger) {
    tenancy =
        Tenancy.of(
            tenancy.ledger().where(it -> keepsLedger && (it.pod().isPresent() || it.isAliased())));
    past = Admissions.NONE;
    cache = Optional.empty();
    readCheckpoint();
  }

  void readPods() {
    List<BoundPod> pods = api.list();
    cache = Optional.of(pods);
    tenancy =
        tenancy.withPods(
            pods.stream().filter(BoundPod::usesNpus).map(pod -> pod.facts(TYPE)).toList(), now);
  }

  Optional<List<ListedPod>> look() {
    readCheckpoint();
    if (!readsListing) {
      return Optional.empty();
    }
    List<ListedPod> listing = kubelet.listing();
    tenancy = tenancy.withListing(listing, now);
    return Optional.of(listing);
  }

  List<Token> prefer(Set<Token> offered, Set<Token> mustInclude, int size) throws RefusalException {
    Question question = new Question(offered, mustInclude, size);
    return decide(question).plan().steer(question, snapshot().occupancy().aliases());
  }

  Set<PhysicalId> allocate(Set<Token> tokens) throws RefusalException {
    Decision decision = decide(new Question(tokens, tokens, tokens.size()));
    Optional<Target> target = decision.target();
    Grant grant =
        new Grant(
            target.map(it -> it.pod().owner(it.container())),
            target.map(it -> it.pod().name()),
            decision.plan().pairs(tokens));
    tenancy = tenancy.granted(grant, now);
    target.ifPresent(it -> past = past.afterAnswering(it));
    return grant.chips();
  }

  private Decision decide(Question question) throws RefusalException {
    if (now.isAfter(lastCall.plus(ROUND_LIFE))) {
      past = past.withoutRound();
    }
    lastCall = now;
    Admissions before = past;
    boolean fresh = false;
    boolean waited = false;
    while (true) {
      Optional<List<ListedPod>> listing = look();
      List<BoundPod> pods = cache.orElse(List.of());
      Identification view =
          new Identification(NODE, pods, listing, tenancy.checkpointed(), tenancy.ledger(), before);
      Optional<Verdict> found = cache.flatMap(known -> view.of(question.size()));
      boolean listedAgain = fresh;
      Doubt doubt =
          found
              .map(it -> listedAgain ? it.doubtIfFresh() : doubtOf(it, before))
              .orElse(Doubt.STALE);
      if (doubt == Doubt.AMBIGUOUS && waited) {
        throw new RefusalException("Several served pods fit.");
      }
      if ((doubt == Doubt.TIE || doubt == Doubt.AMBIGUOUS) && !waited) {
        api.awaitStatuses();
        waited = true;
      } else if (doubt == Doubt.NONE || fresh) {
        Verdict verdict = found.orElseThrow(() -> new RefusalException("No pod is waiting."));
        past =
            before
                .within(pods.stream().map(BoundPod::kubeletUid).collect(toSet()))
                .withListed(view.listedKeys())
                .afterFinding(verdict.key(), verdict.guess());
        try {
          boolean wronged = before.guessed().contains(verdict.key());
          return new Decision(
              verdict.target(),
              new ChipPlanner(snapshot(), TYPE, pods, PLACER)
                  .plan(verdict.target(), question, wronged));
        } catch (RefusalException e) {
          if (fresh) {
            past = past.afterRefusing(verdict.key());
            throw e;
          }
        }
      }
      readPods();
      fresh = true;
    }
  }

  private Doubt doubtOf(Verdict verdict, Admissions before) {
    boolean stale = polls && before.roundOf(verdict.key()).isEmpty();
    return stale && verdict.doubt() == Doubt.NONE ? Doubt.ODD : verdict.doubt();
  }

  private void readCheckpoint() {
    if (readsCheckpoint) {
      tenancy = tenancy.withCheckpoint(kubelet.checkpoint(), now);
    }
  }

  private ChipStatus status(ChipStatus chip) {
    boolean fit = !broken.contains(chip.id());
    return new ChipStatus(
        chip.chip(),
        fit ? Availability.AVAILABLE : Availability.WITHDRAWN,
        fit ? "" : "it is broken",
        List.of(),
        true,
        true,
        chip.numaNode(),
        Optional.empty(),
        Optional.empty(),
        Set.of(),
        List.of(),
        Optional.empty(),
        false);
  }
}
