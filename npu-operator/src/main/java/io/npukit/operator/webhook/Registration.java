package io.npukit.operator.webhook;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.workloads.Alarm;
import io.npukit.operator.workloads.Applier;
import io.npukit.operator.workloads.FirstLook;
import io.npukit.operator.workloads.Mirror;
import io.npukit.operator.workloads.Outcome;
import io.npukit.operator.workloads.Ownership;
import io.npukit.operator.workloads.Resource;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Secret with the webhook's own certificates, and the configuration that makes the API server
 * call it. {@link #texts} is for any thread, and the rest for one.
 */
final class Registration implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Registration.class);

  private final KubeClient client;
  private final String namespace;
  private final Webhook.Settings settings;
  private final Clock clock;
  private final Alarm alarm;
  private final Applier applier;
  private final Mirror secrets;
  private final Mirror configurations;
  private final List<Watch> watches;

  Registration(
      KubeClient client,
      String namespace,
      Webhook.Settings settings,
      Clock clock,
      Runnable changed) {
    this.client = client;
    this.namespace = namespace;
    this.settings = settings;
    this.clock = clock;
    alarm = new Alarm(clock, changed);
    applier = new Applier(client, alarm);
    secrets = new Mirror(changed, failure -> {});
    configurations = new Mirror(changed, failure -> {});
    watches =
        List.of(
            client.watch(Resource.SECRETS.named(namespace, Webhook.NAME), secrets),
            client.watch(Resource.WEBHOOKS.named("", Webhook.NAME), configurations));
  }

  /** Returns what the Secret holds, if it is ours. */
  Map<String, String> texts() {
    return secrets
        .find(manifests(List.of()).secret(Map.of()))
        .filter(Ownership::isOurs)
        .map(WebhookManifests::texts)
        .orElse(Map.of());
  }

  Outcome keep(NpuCluster owner) throws KubeException {
    if (!isSynced()) {
      return unsynced();
    }
    WebhookManifests manifests = manifests(Ownership.ownedBy(Kind.CLUSTER, owner.metadata()));
    long mark = secrets.mark();
    Optional<JsonObject> live = secrets.find(manifests.secret(Map.of()));
    if (live.isPresent() && !Ownership.isOurs(live.get())) {
      return new Outcome.Held(
          Component.State.FAILED,
          "Secret %s/%s exists and is not the operator's, so it is left alone. Delete it, or mount it at -webhookCertDir."
              .formatted(namespace, Webhook.NAME));
    }
    Map<String, String> stored = live.map(WebhookManifests::texts).orElse(Map.of());
    Map<String, String> texts = Renewal.next(stored, manifests.host(), clock.instant());
    JsonObject secret = manifests.secret(texts);
    if (live.isEmpty() || !texts.equals(stored) || !owners(live.get()).equals(owners(secret))) {
      try {
        secrets.wrote(mark, secret, Optional.of(store(live, secret)));
        LOG.info("Stored the webhook's certificates in Secret {}.", Webhook.NAME);
      } catch (KubeException e) {
        if (e.isRetryable() || e.hasStatus(409)) {
          throw e;
        }
        return new Outcome.Held(
            Component.State.FAILED, "Cannot store the webhook's certificate. " + e.getMessage());
      }
    }
    return applier.apply(
        Resource.WEBHOOKS,
        configurations,
        manifests.configuration(texts.getOrDefault(Renewal.AUTHORITIES, "")));
  }

  Outcome remove() {
    if (!isSynced()) {
      return unsynced();
    }
    WebhookManifests manifests = manifests(List.of());
    return applier
        .remove(Resource.WEBHOOKS, configurations, manifests.configuration(""))
        .and(applier.remove(Resource.SECRETS, secrets, manifests.secret(Map.of())));
  }

  /** Not through the applier, which would copy the keys into an annotation. */
  private JsonObject store(Optional<JsonObject> live, JsonObject secret) throws KubeException {
    if (live.isEmpty()) {
      return client.create(Resource.SECRETS.in(namespace), secret);
    }
    // With the version, a renewal that was decided on a stale copy is refused.
    JsonObject metadata =
        object(
            "resourceVersion",
            KubeJson.text(live.get(), "metadata", "resourceVersion"),
            "ownerReferences",
            owners(secret));
    return client.mergePatch(
        Resource.SECRETS.path(secret), object("metadata", metadata, "data", secret.get("data")));
  }

  private static List<JsonElement> owners(JsonObject object) {
    return KubeJson.items(object, "metadata", "ownerReferences");
  }

  private boolean isSynced() {
    return secrets.isSynced() && configurations.isSynced();
  }

  private static Outcome unsynced() {
    return FirstLook.at("the webhook's Secret and configuration");
  }

  private WebhookManifests manifests(List<JsonObject> owners) {
    return new WebhookManifests(namespace, settings, owners);
  }

  @Override
  public void close() {
    alarm.close();
    watches.forEach(Watch::close);
  }
}
