package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.operator.api.Component;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the exporter's ServiceMonitor, whose kind may come and go with the Prometheus Operator.
 * {@link #reconcile} is for one thread.
 */
final class ServiceMonitors implements AutoCloseable {
  static final String API_VERSION = "monitoring.coreos.com/v1";

  private static final Logger LOG = LoggerFactory.getLogger(ServiceMonitors.class);
  private static final String NAME = "service-monitor";
  private static final Duration LOOK_PERIOD = Duration.ofSeconds(10);
  private static final Outcome.Held LOOKING = FirstLook.at("the ServiceMonitor");
  private static final Outcome.Held ABSENT =
      new Outcome.Held(
          Component.State.SKIPPED,
          "The cluster has no ServiceMonitor CRD. The ServiceMonitor is created once the Prometheus Operator is installed.");

  private final KubeClient client;
  private final Applier applier;
  private final Alarm alarm;
  private final Runnable changed;
  private volatile boolean wanted;
  private volatile @Nullable Following following;
  private volatile Outcome.Held whileUnknown = LOOKING;
  private boolean closed;

  private record Following(Mirror mirror, Watch watch) {}

  ServiceMonitors(KubeClient client, Applier applier, Alarm alarm, Runnable changed) {
    this.client = client;
    this.applier = applier;
    this.alarm = alarm;
    this.changed = changed;
    alarm.after(Duration.ZERO, this::lookPeriodically);
  }

  /** Makes the one that is given, if any, the only ServiceMonitor of ours. */
  Component reconcile(Optional<JsonObject> monitor) {
    if (monitor.isPresent() && !wanted) {
      alarm.after(Duration.ZERO, this::look);
    }
    wanted = monitor.isPresent();
    Following now = following;
    if (now == null || !now.mirror().isSynced()) {
      return (wanted ? whileUnknown : new Outcome.Done()).as(NAME, Component.State.DISABLED);
    }
    Mirror mirror = now.mirror();
    Outcome outcome =
        monitor
            .map(it -> applier.apply(Resource.SERVICE_MONITORS, mirror, it))
            .orElseGet(Outcome.Done::new);
    // Until the new one exists, the one in the old namespace keeps the metrics coming.
    if (outcome instanceof Outcome.Done) {
      for (JsonObject other : mirror.all()) {
        if (!monitor.map(Mirror::key).equals(Optional.of(Mirror.key(other)))) {
          outcome = outcome.and(applier.remove(Resource.SERVICE_MONITORS, mirror, other));
        }
      }
    }
    return outcome.as(NAME, wanted ? Component.State.READY : Component.State.DISABLED);
  }

  /** Where the kind was once absent and none is wanted, none of ours can exist. */
  private void lookPeriodically() {
    alarm.after(LOOK_PERIOD, this::lookPeriodically);
    if (wanted || !whileUnknown.equals(ABSENT)) {
      look();
    }
  }

  private void look() {
    if (following != null) {
      return;
    }
    try {
      JsonObject kinds = Calls.find(client, "/apis/" + API_VERSION).orElseGet(JsonObject::new);
      if (KubeJson.items(kinds, "resources").stream()
          .anyMatch(
              kind -> KubeJson.text(kind, "name").equals(Resource.SERVICE_MONITORS.plural()))) {
        follow();
      } else {
        report(ABSENT);
      }
    } catch (KubeException | IllegalStateException e) {
      LOG.debug("Cannot look for the ServiceMonitor CRD: {}", e.getMessage());
    }
  }

  private synchronized void follow() {
    if (!closed) {
      Mirror mirror = new Mirror(changed, this::failed);
      following =
          new Following(
              mirror,
              client.watch(Resource.SERVICE_MONITORS.named("", Components.EXPORTER), mirror));
    }
  }

  private void failed(KubeException failure) {
    if (failure.hasStatus(404)) {
      whileUnknown = ABSENT;
      unfollow();
      changed.run();
    } else if (failure.hasStatus(403)) {
      report(
          new Outcome.Held(
              Component.State.FAILED, "Cannot read ServiceMonitors. " + failure.getMessage()));
    }
  }

  private void report(Outcome.Held state) {
    if (!state.equals(whileUnknown)) {
      whileUnknown = state;
      changed.run();
    }
  }

  private synchronized void unfollow() {
    Following old = following;
    following = null;
    if (old != null) {
      old.watch().close();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    unfollow();
  }
}
