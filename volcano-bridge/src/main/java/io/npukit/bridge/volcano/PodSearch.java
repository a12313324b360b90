package io.npukit.bridge.volcano;

import io.npukit.bridge.volcano.Identification.Doubt;
import io.npukit.bridge.volcano.Identification.Verdict;
import io.npukit.node.Arbiter;
import io.npukit.node.LiveNode;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.ListedPod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Finds the pod behind one call of the kubelet, waiting no longer than its doubts require. */
final class PodSearch {
  /** The kubelet hears of a pod when we do, and may be a little quicker. */
  private static final Duration WATCH_LAG = Duration.ofMillis(200);

  /** How long the kubelet may take to report that it has rejected a pod. */
  private static final Duration STATUS_LAG = Duration.ofSeconds(3);

  /** The kubelet admits a pod as it hears of it. One that waits longer may have been replaced. */
  private static final Duration USUAL_WAIT = Duration.ofSeconds(5);

  private static final Duration LIST_PATIENCE = Duration.ofSeconds(3);
  private static final Duration RETRY = Duration.ofMillis(500);
  private static final Duration GIVE_UP = Duration.ofSeconds(18);

  record Result(Identification view, Verdict verdict) {}

  private final LiveNode node;
  private final PodCache pods;
  private final Arbiter.Kubelet kubelet;
  private final String nodeName;
  private final long beganNanos;
  private boolean asked;
  private boolean fresh;
  private boolean departing;

  PodSearch(
      LiveNode node, PodCache pods, Arbiter.Kubelet kubelet, String nodeName, long beganNanos) {
    this.node = node;
    this.pods = pods;
    this.kubelet = kubelet;
    this.nodeName = nodeName;
    this.beganNanos = beganNanos;
  }

  static boolean isOverdue(long beganNanos) {
    return System.nanoTime() - beganNanos > GIVE_UP.toNanos();
  }

  static RefusalException noPods() {
    return new RefusalException(
        "Cannot tell which chips the scheduler chose, because the API server does not show this"
            + " node's pods. Check the plugin's log, and create the pod again.");
  }

  Result find(Admissions past, int size) throws RefusalException, InterruptedException {
    while (true) {
      Optional<List<ListedPod>> listing = kubelet.look();
      departing |= pods.hasDepartures();
      List<BoundPod> known = pods.pods().orElse(List.of());
      Identification view =
          new Identification(
              nodeName,
              known,
              listing,
              node.checkpointed(),
              node.snapshot().occupancy().ledger(),
              past);
      Optional<Verdict> verdict = pods.pods().isPresent() ? view.of(size) : Optional.empty();
      Doubt doubt = verdict.map(it -> doubtOf(it, past)).orElse(Doubt.STALE);
      if (!waitOut(doubt, known)) {
        return new Result(view, verdict.orElseThrow(() -> nobody(size, listing.isPresent())));
      }
    }
  }

  /** Waits for what may undo a refusal, and returns whether it is worth deciding again. */
  boolean awaitBetterNews() throws InterruptedException {
    if (isOverdue(beganNanos)) {
      return false;
    }
    if (departing) {
      departing = pods.hasDepartures();
      Thread.sleep(RETRY.toMillis());
      return true;
    }
    return !fresh && refresh();
  }

  /**
   * Pod resources have no UIDs, and a name can pass to another pod while the cache is old: between
   * two polls, or behind a watch that has stalled.
   */
  private Doubt doubtOf(Verdict verdict, Admissions past) {
    if (fresh) {
      return verdict.doubtIfFresh();
    }
    boolean old = !pods.isStreaming() || pods.waitOf(verdict.key()).compareTo(USUAL_WAIT) > 0;
    boolean unchecked = !asked && past.roundOf(verdict.key()).isEmpty();
    return old && unchecked && verdict.doubt() == Doubt.NONE ? Doubt.ODD : verdict.doubt();
  }

  /** Returns whether it has waited for something, so that the verdict may now be another. */
  private boolean waitOut(Doubt doubt, List<BoundPod> known)
      throws RefusalException, InterruptedException {
    if (doubt == Doubt.NONE || (doubt == Doubt.ODD && asked) || (doubt == Doubt.STALE && fresh)) {
      return false;
    }
    boolean awaitsStatus = doubt == Doubt.TIE || doubt == Doubt.AMBIGUOUS;
    Duration left =
        (awaitsStatus ? STATUS_LAG : WATCH_LAG).minusNanos(System.nanoTime() - beganNanos);
    if (doubt == Doubt.AMBIGUOUS && left.isNegative()) {
      throw new RefusalException(
          "The kubelet has lost its record of several pods, and does not say which one it is"
              + " asking for. If this pod does not start by itself, create it again.");
    }
    if (awaitsStatus && left.isNegative()) {
      return false;
    }
    if (pods.isStreaming() && !left.isNegative()) {
      pods.awaitChange(known, left);
      return true;
    }
    if (asked) {
      if (isOverdue(beganNanos)) {
        throw noPods();
      }
      Thread.sleep(RETRY.toMillis());
    }
    refresh();
    return true;
  }

  private boolean refresh() throws InterruptedException {
    asked = true;
    boolean listed = pods.refresh(LIST_PATIENCE);
    fresh |= listed;
    return listed;
  }

  private static RefusalException nobody(int size, boolean listed) {
    // The vendor's words come first, because admins search for them.
    return new RefusalException(
        "not get valid pod: no pod on this node is waiting for "
            + size
            + " chips in one container. "
            + (listed
                ? "Check that NODE_NAME names this node."
                : "Check NODE_NAME, and mount /var/lib/kubelet/pod-resources into the plugin."));
  }
}
