package io.npukit.kube;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists a collection, watches it from that version, and lists again when there may be a gap. With a
 * fallback, it polls while it may not watch.
 */
final class WatchLoop implements Runnable {
  private static final Logger logger = LoggerFactory.getLogger(Watch.class);

  private final Session session;
  private final Timing timing;
  private final Request collection;
  private final Optional<Polling> fallback;
  private final Watch.Listener listener;
  private final WatchControl control;
  private final Lister lister;
  private final Backoff backoff;
  private volatile @Nullable Instant lastSync;
  private volatile boolean streaming;

  /** Where to go on from; null when a list is needed. */
  private @Nullable String version;

  private boolean polling;

  /** While polling, the {@link System#nanoTime} from which to try the watch again. */
  private long watchAgainAt;

  /** The {@link System#nanoTime} since which the stream has given nothing. */
  private long silentSince;

  private boolean heardInThisWatch;
  private boolean failing;
  private boolean warnedOfForbidden;

  WatchLoop(
      Session session,
      Timing timing,
      Request collection,
      Optional<Polling> fallback,
      Watch.Listener listener) {
    this.session = session;
    this.timing = timing;
    this.collection = collection;
    this.fallback = fallback;
    this.listener = listener;
    this.control = new WatchControl(timing.refreshGap());
    this.lister = new Lister(session, timing.deadline(), control, listener::trim);
    this.backoff = timing.backoff().get();
  }

  String resource() {
    return collection.toString().replaceFirst(".*/", "");
  }

  WatchControl control() {
    return control;
  }

  Optional<Instant> lastSync() {
    return Optional.ofNullable(lastSync);
  }

  boolean isStreaming() {
    return streaming && !control.isStopped();
  }

  @Override
  public void run() {
    try {
      Duration pause = Duration.ZERO;
      while (control.pause(pause)) {
        try {
          pause = attemptAndReport();
        } catch (RuntimeException e) {
          logger.error("The listener of {} failed; listing again", collection, e);
          version = null;
          pause = backoff.next();
        }
        control.endList(false);
      }
    } finally {
      control.stop();
    }
  }

  private Duration attemptAndReport() {
    try {
      return attempt();
    } catch (KubeException e) {
      // 410: our version is too old. 504: it is too new, as after a restore of etcd.
      if (e.hasStatus(410) || e.hasStatus(504) || (!e.isRetryable() && e.status().isEmpty())) {
        version = null;
      }
      report(e);
      return backoff.next(e);
    }
  }

  /** Returns how long to pause before the next attempt. */
  private Duration attempt() throws KubeException {
    if (lister.isOutdated()) {
      version = null;
      // Another identity may have other rights.
      watchAgainAt = System.nanoTime();
    }
    String start = version;
    boolean lists = start == null || polling || control.isListWanted();
    if (lists) {
      start = list();
    }
    if (start != null && mayWatch()) {
      watchAgainLater();
      try {
        watchFrom(start);
        // Refreshes must not lengthen the pause after a later failure.
        return control.isListWanted() ? Duration.ZERO : backoff.next();
      } catch (KubeException e) {
        if (fallback.isEmpty() || !e.hasStatus(403)) {
          throw e;
        }
        beginPolling();
      }
    }
    if (!lists) {
      // The watch that we meant to resume is forbidden, so the listener may be behind.
      return Duration.ZERO;
    }
    succeeded();
    return fallback.orElseThrow().nextPause();
  }

  /** Gives the listener the present state. Returns its version, unless it was read with a GET. */
  private @Nullable String list() throws KubeException {
    version = null;
    control.beginList();
    Optional<Request> object = fallback.flatMap(Polling::object);
    if (object.isEmpty() || mayWatch()) {
      try {
        Lister.Listing listing = lister.list(collection);
        deliver(listing.objects());
        version = listing.version();
        return version;
      } catch (KubeException e) {
        if (object.isEmpty() || !e.hasStatus(403)) {
          throw e;
        }
        watchAgainLater();
        beginPolling();
      }
    }
    deliver(lister.get(object.get()));
    return null;
  }

  private void deliver(List<JsonObject> objects) throws KubeException {
    control.requireOpen();
    listener.listed(objects);
    lastSync = timing.clock().instant();
    control.endList(true);
  }

  private boolean mayWatch() {
    return !polling || System.nanoTime() - watchAgainAt >= 0;
  }

  private void watchAgainLater() {
    watchAgainAt = System.nanoTime() + timing.watchRetry().toNanos();
  }

  private void beginPolling() throws KubeException {
    control.requireOpen();
    if (!polling) {
      polling = true;
      logger.debug("Polling {}, since this identity may not watch it", collection);
      listener.polling();
    }
  }

  private void watchFrom(String start) throws KubeException {
    long shortest = timing.watchLife().toSeconds();
    long seconds = ThreadLocalRandom.current().nextLong(shortest, 2 * shortest + 1);
    Request request =
        collection.with(
            Map.of(
                "watch",
                "true",
                "allowWatchBookmarks",
                "true",
                "resourceVersion",
                start,
                "timeoutSeconds",
                Long.toString(seconds)));
    heardInThisWatch = false;
    long began = System.nanoTime();
    try {
      // The deadline ends the watch even if the server does not.
      session.send(request, timing.deadline().plusSeconds(seconds), control::track, this::follow);
    } catch (KubeException e) {
      // A quiet stream looks like a cut one. The next request shows whether anything is wrong.
      boolean silent = heardInThisWatch && hasPassed(timing.watchSilence(), silentSince);
      if (e.status().isPresent() || !(silent || isStreamUnwanted())) {
        throw e;
      }
      if (polling) {
        // We cut the attempt short ourselves, so it says nothing about our rights.
        watchAgainAt = began;
      }
    } finally {
      streaming = false;
      if (hasPassed(timing.watchSilence(), began)) {
        backoff.reset();
        if (!heardInThisWatch) {
          // So long without even a bookmark says nothing about what we may have missed.
          version = null;
        }
      }
    }
  }

  private static boolean hasPassed(Duration span, long sinceNanos) {
    return System.nanoTime() - sinceNanos >= span.toNanos();
  }

  private boolean isStreamUnwanted() {
    return lister.isOutdated() || control.isListWanted();
  }

  private boolean follow(Exchange exchange) throws KubeException {
    polling = false;
    streaming = true;
    while (!isStreamUnwanted()) {
      // A server sends no bookmark until its cache has passed the version that we began with, and
      // then one each minute. Until then silence is normal, and TCP keep-alive notices a cut.
      exchange.limitSilence(heardInThisWatch ? timing.watchSilence() : Duration.ZERO);
      silentSince = System.nanoTime();
      Optional<WatchEvent> event = WatchEvent.read(exchange, collection);
      if (event.isEmpty()) {
        break;
      }
      control.requireOpen();
      event.get().tell(listener);
      version = event.get().version();
      lastSync = timing.clock().instant();
      heardInThisWatch = true;
      succeeded();
    }
    return true;
  }

  private void succeeded() {
    backoff.reset();
    if (failing) {
      logger.info("The watch {} works again", collection);
    }
    failing = false;
    warnedOfForbidden = false;
  }

  private void report(KubeException failure) {
    if (control.isStopped()) {
      return;
    }
    // An outage must not hide that a right is missing, which only the admin can mend.
    boolean known = failure.hasStatus(403) ? warnedOfForbidden : failing;
    if (known || lister.isOutdated() || failure.hasStatus(410)) {
      logger.debug("A watch ended: {}", failure.getMessage());
    } else {
      logger.warn("A watch failed, and is retried until it works: {}", failure.getMessage());
      failing = true;
      warnedOfForbidden |= failure.hasStatus(403);
    }
    listener.failed(failure);
  }
}
