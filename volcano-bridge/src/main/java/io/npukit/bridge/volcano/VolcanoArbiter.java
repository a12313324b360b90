package io.npukit.bridge.volcano;

import static java.util.stream.Collectors.toSet;

import io.npukit.bridge.volcano.ChipPlanner.Plan;
import io.npukit.bridge.volcano.ChipPlanner.Question;
import io.npukit.bridge.volcano.Identification.Target;
import io.npukit.bridge.volcano.Identification.Verdict;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.Allocation;
import io.npukit.node.Arbiter;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.Placer;
import io.npukit.node.RefusalException;
import io.npukit.node.Tally;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Token;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Volcano mode: the scheduler's annotation decides, and the kubelet is steered to follow. It can be
 * asked before it is {@linkplain #connect connected}, and then waits. Thread-safe.
 */
public final class VolcanoArbiter implements Arbiter {
  private static final Logger LOG = LoggerFactory.getLogger(VolcanoArbiter.class);

  /** The calls for one pod follow each other well within this. */
  private static final Duration ROUND_LIFE = Duration.ofSeconds(5);

  /** After this, the holds on our own disk have to do. */
  private static final Duration HOLDS_PATIENCE = Duration.ofSeconds(5);

  private static final long CHECK_MILLIS = 10;

  private final LiveNode node;
  private final Placer placer;
  private volatile Optional<NodePublisher> publisher = Optional.empty();
  private Admissions past = Admissions.NONE;
  private long lastCallNanos = System.nanoTime();

  private interface Ending<T> {
    T finish(Optional<Target> target, Plan plan) throws RefusalException;
  }

  /**
   * Creates an arbiter for the node.
   *
   * @param placer chooses for the pods that no scheduler has chosen for
   */
  public VolcanoArbiter(LiveNode node, Placer placer) {
    this.node = node;
    this.placer = placer;
  }

  /** Gives the arbiter its view of the API server. */
  public void connect(NodePublisher started) {
    publisher = Optional.of(started);
  }

  @Override
  public boolean followsPods() {
    return true;
  }

  @Override
  public synchronized List<Token> prefer(
      Kubelet kubelet, Set<Token> offered, Set<Token> mustInclude, int size)
      throws RefusalException {
    node.recordOffered(offered);
    Question question = new Question(offered, mustInclude, size);
    return decide(
        kubelet,
        question,
        (target, plan) -> plan.steer(question, node.snapshot().occupancy().aliases()));
  }

  @Override
  public synchronized Allocation allocate(Kubelet kubelet, List<Token> tokens)
      throws RefusalException {
    Set<Token> all = Set.copyOf(tokens);
    return decide(
        kubelet, new Question(all, all, all.size()), (target, plan) -> grant(target, plan, all));
  }

  private Allocation grant(Optional<Target> target, Plan plan, Set<Token> tokens)
      throws RefusalException {
    Grant grant =
        new Grant(
            target.map(it -> it.pod().owner(it.container())),
            target.map(it -> it.pod().name()),
            plan.pairs(tokens));
    List<PhysicalId> chips = List.copyOf(grant.chips());
    Optional<String> warning =
        plan.ownChoice() ? placer.check(node.snapshot(), chips) : Optional.empty();
    Optional<VnpuId> vnpu = Optional.empty();
    if (plan.template().isPresent()) {
      vnpu = Optional.of(carve(grant, plan.template().get()));
    } else {
      node.grant(grant);
    }
    if (warning.isPresent()) {
      LOG.warn("{}", warning.get());
      node.tally().add(Tally.Event.ILLEGAL_GRANTED);
    }
    target.ifPresent(it -> past = past.afterAnswering(it));
    LOG.info(
        "Serving {}{}.",
        target
            .map(it -> "the container " + it.container().name() + " of the pod " + it.pod().name())
            .orElse("a pod that the API server does not know"),
        plan.ownChoice() ? ", for which no scheduler has chosen chips" : "");
    return new Allocation(chips, vnpu);
  }

  private VnpuId carve(Grant grant, String template) throws RefusalException {
    try {
      return node.grantSlice(grant, template).id();
    } catch (RefusalException e) {
      throw CorePlanner.retriable(e, CorePlanner.NO_SLICE);
    }
  }

  private boolean offersCores() {
    return node.settings().has(NodeSettings.Option.DYNAMIC_VNPUS);
  }

  private <T> T decide(Kubelet kubelet, Question question, Ending<T> ending)
      throws RefusalException {
    long began = System.nanoTime();
    if (began - lastCallNanos > ROUND_LIFE.toNanos()) {
      past = past.withoutRound();
    }
    try {
      NodePublisher api = awaitPublisher(began);
      return decide(
          api, new PodSearch(node, api.pods(), kubelet, api.nodeName(), began), question, ending);
    } catch (RefusalException e) {
      throw offersCores() ? CorePlanner.retriable(e, CorePlanner.NO_CHIP) : e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw PodSearch.noPods();
    } finally {
      lastCallNanos = System.nanoTime();
    }
  }

  private <T> T decide(NodePublisher api, PodSearch search, Question question, Ending<T> ending)
      throws RefusalException, InterruptedException {
    Admissions before = past;
    while (true) {
      PodSearch.Result found = search.find(before, question.size());
      Verdict verdict = found.verdict();
      List<BoundPod> pods = found.view().pods();
      boolean wronged = before.guessed().contains(verdict.key());
      past =
          before
              .within(pods.stream().map(BoundPod::kubeletUid).collect(toSet()))
              .withListed(found.view().listedKeys())
              .afterFinding(verdict.key(), verdict.guess());
      try {
        NodeSnapshot now = node.snapshot();
        Plan plan =
            offersCores()
                ? new CorePlanner(now, api.type(), pods, placer)
                    .plan(verdict.target(), question.size())
                : new ChipPlanner(now, api.type(), pods, placer)
                    .plan(verdict.target(), question, wronged);
        T answer = ending.finish(verdict.target(), plan);
        if (verdict.guess()) {
          LOG.warn(
              "The kubelet's pod resources do not single out the pod that it is admitting, so the"
                  + " oldest predicate-time decides. A wrong guess is put right afterwards.");
        }
        return answer;
      } catch (RefusalException e) {
        // A refusal fails the pod for good, so it must not rest on a pod that has since ended.
        if (!search.awaitBetterNews()) {
          past = past.afterRefusing(verdict.key());
          verdict.target().ifPresent(it -> api.reportRefusal(it.pod(), e));
          throw e;
        }
      }
    }
  }

  private NodePublisher awaitPublisher(long began) throws RefusalException, InterruptedException {
    while (true) {
      Optional<NodePublisher> api = publisher;
      if (api.isPresent() && !api.get().awaitsHolds(HOLDS_PATIENCE)) {
        return api.get();
      }
      if (PodSearch.isOverdue(began)) {
        throw PodSearch.noPods();
      }
      Thread.sleep(CHECK_MILLIS);
    }
  }
}
