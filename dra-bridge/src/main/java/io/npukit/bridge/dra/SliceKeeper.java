package io.npukit.bridge.dra;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import io.npukit.kube.KubeException;
import io.npukit.kube.Watch;
import io.npukit.kube.internal.Chore;
import io.npukit.kube.internal.WriteBudget;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Keeps the ResourceSlices equal to the offers, through the kubelet's wipes and an admin's edits. A
 * watch event is only a reason to read them again. Thread-safe.
 */
final class SliceKeeper implements AutoCloseable {
  static final String NOT_PUBLISHED = "The ResourceSlices are not published yet.";
  private static final String NO_API =
      "-dra=true needs the API resource.k8s.io/v1, which this cluster lacks. Upgrade it to Kubernetes 1.34 or later, or remove the flag.";

  private final ApiServer api;
  private final Supplier<Optional<List<Offer>>> offers;
  private final Consumer<String> onUnsuitable;
  private final SliceWriter writer;
  private final Chore chore;
  private final AtomicBoolean stale = new AtomicBoolean(true);
  private volatile Optional<String> problem = Optional.of(NOT_PUBLISHED);
  private volatile Optional<List<Offer>> shown = Optional.empty();
  private boolean apiFound;
  private Optional<Watch> watch = Optional.empty();
  private boolean closed;
  private WriteBudget budget = new WriteBudget(System.nanoTime());

  /**
   * Creates a keeper that does nothing until it is started.
   *
   * @param offers gives empty while it is too soon to say, and the slices then stay as they are
   * @param onUnsuitable told if the cluster has no DRA
   */
  SliceKeeper(
      ApiServer api, Supplier<Optional<List<Offer>>> offers, Consumer<String> onUnsuitable) {
    this.api = api;
    this.offers = offers;
    this.onUnsuitable = onUnsuitable;
    this.writer = new SliceWriter(api, api.nodeName());
    this.chore =
        new Chore(
            "resource-slices",
            "keep the ResourceSlices up to date",
            "get nodes, and to list, watch, create, update and delete resourceslices",
            this::keep);
  }

  void start() {
    chore.start();
  }

  /** Writes if the offers have changed. Never blocks. */
  void wake() {
    chore.wake();
  }

  /** Returns why the slices may be out of date. */
  Optional<String> problem() {
    return problem;
  }

  /** Returns whether the last reading or writing left no slice. */
  boolean showsNothing() {
    return shown.filter(List::isEmpty).isPresent();
  }

  private Duration keep() throws KubeException {
    try {
      return findsApi() ? publish() : Chore.UNTIL_WOKEN;
    } catch (KubeException e) {
      stale.set(true);
      if (!e.hasStatus(HTTP_CONFLICT)) {
        problem = Optional.of("Cannot publish the ResourceSlices. " + e.getMessage());
      }
      throw e;
    }
  }

  private boolean findsApi() throws KubeException {
    if (!apiFound && api.exists()) {
      apiFound = true;
      follow();
    } else if (!apiFound) {
      problem = Optional.of(NO_API);
      onUnsuitable.accept(NO_API);
    }
    return apiFound;
  }

  private synchronized void follow() {
    if (!closed) {
      watch =
          Optional.of(
              api.watchSlices(
                  () -> {
                    stale.set(true);
                    chore.wake();
                  }));
    }
  }

  private Duration publish() throws KubeException {
    Duration delay = budget.delay(System.nanoTime());
    if (!delay.isZero()) {
      return delay.plusMillis(1);
    }
    Optional<List<Offer>> wanted = offers.get();
    if (wanted.isPresent() && (stale.getAndSet(false) || !wanted.equals(shown))) {
      shown = Optional.empty();
      if (writer.show(wanted.get())) {
        budget = budget.afterWrite(System.nanoTime());
      }
      shown = wanted;
      problem = Optional.empty();
    }
    return Chore.UNTIL_WOKEN;
  }

  @Override
  public synchronized void close() {
    closed = true;
    chore.close();
    watch.ifPresent(Watch::close);
  }
}
