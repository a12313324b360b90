package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.Watch;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Provides the DeviceClasses while a pool uses DRA, unless someone else does. The API may come with
 * an upgrade of the cluster. Not thread-safe.
 */
final class DeviceClasses implements AutoCloseable {
  private static final Duration LOOK_PERIOD = Duration.ofSeconds(10);
  private static final String SELECTOR =
      "device.driver == \"%1$s\" && device.attributes[\"%1$s\"].?type.orValue(\"\") == \"%2$s\"";

  private final KubeClient client;
  private final Applier applier;
  private final Alarm alarm;
  private final Runnable changed;
  private final List<Followed> followed = new CopyOnWriteArrayList<>();
  private Optional<Instant> nextLook = Optional.empty();
  private volatile String refusal = "";
  private volatile boolean lost;

  private record Followed(JsonObject wanted, Mirror mirror, Watch watch) {}

  DeviceClasses(KubeClient client, Applier applier, Alarm alarm, Runnable changed) {
    this.client = client;
    this.applier = applier;
    this.alarm = alarm;
    this.changed = changed;
  }

  static List<JsonObject> manifests() {
    return List.of(manifest(Names.CHIP_CLASS, "chip"), manifest(Names.VNPU_CLASS, "vnpu"));
  }

  /** Makes the classes, or removes ours. The state is {@code SKIPPED} without the API. */
  Component reconcile(boolean wanted) throws KubeException {
    if (lost) {
      close();
      lost = false;
    }
    // Where the API was once absent and no class is wanted, none of ours can exist.
    if (followed.isEmpty() && nextLook.map(time -> wanted && alarm.hasCome(time)).orElse(true)) {
      look();
    }
    Outcome outcome =
        followed.isEmpty()
            ? new Outcome.Held(Component.State.SKIPPED, Components.NO_DRA)
            : new Outcome.Done();
    for (Followed one : followed) {
      outcome = outcome.and(keep(one, wanted));
    }
    return outcome.as(
        Component.DEVICE_CLASSES, wanted ? Component.State.READY : Component.State.DISABLED);
  }

  @Override
  public void close() {
    followed.forEach(one -> one.watch().close());
    followed.clear();
  }

  private Outcome keep(Followed one, boolean wanted) {
    if (!one.mirror().isSynced()) {
      return refusal.isEmpty()
          ? FirstLook.at("the DeviceClasses")
          : new Outcome.Held(Component.State.FAILED, "Cannot read DeviceClasses. " + refusal);
    } else if (!wanted) {
      return applier.remove(Resource.DEVICE_CLASSES, one.mirror(), one.wanted());
    }
    return one.mirror().find(one.wanted()).filter(live -> !Ownership.isOurs(live)).isPresent()
        ? new Outcome.Done()
        : applier.apply(Resource.DEVICE_CLASSES, one.mirror(), one.wanted());
  }

  private void look() throws KubeException {
    if (Calls.find(client, Resource.DRA).isEmpty()) {
      nextLook = Optional.of(alarm.set(LOOK_PERIOD));
      return;
    }
    for (JsonObject wanted : manifests()) {
      Mirror mirror = new Mirror(changed, this::failed);
      String path = Resource.DEVICE_CLASSES.named("", Mirror.key(wanted));
      followed.add(new Followed(wanted, mirror, client.watch(path, mirror)));
    }
  }

  private void failed(KubeException failure) {
    if (failure.hasStatus(404)) {
      lost = true;
      changed.run();
    } else if (failure.hasStatus(403)) {
      refusal = String.valueOf(failure.getMessage());
      changed.run();
    }
  }

  private static JsonObject manifest(String name, String type) {
    JsonObject cel = Json.object("expression", SELECTOR.formatted(Names.DRA_DRIVER, type));
    return Json.object(
        "apiVersion",
        Resource.DEVICE_CLASSES.apiVersion(),
        "kind",
        "DeviceClass",
        "metadata",
        Ownership.metadata("", name, Ownership.labels(Component.DEVICE_CLASSES), List.of()),
        "spec",
        Json.object("selectors", List.of(Json.object("cel", cel))));
  }
}
