package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.Part;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Keeps the discovery DaemonSet, which goes with the operator's Deployment. Not thread-safe. */
final class DiscoveryKeeper {
  private static final Resource DEPLOYMENTS = new Resource("apps/v1", "deployments");
  private static final Duration RETRY = Duration.ofSeconds(5);

  private final KubeClient client;
  private final Installation installation;
  private final DaemonSetKeeper daemonSets;
  private final Alarm alarm;
  private List<JsonObject> owners = List.of();
  private Outcome lookup = new Outcome.Done();
  private Instant retry = Instant.MIN;

  DiscoveryKeeper(
      KubeClient client, Installation installation, DaemonSetKeeper daemonSets, Alarm alarm) {
    this.client = client;
    this.installation = installation;
    this.daemonSets = daemonSets;
    this.alarm = alarm;
  }

  Component reconcile(NpuCluster.Spec cluster) {
    if (!cluster.discovery().enabled()) {
      return daemonSets
          .remove(DiscoveryManifest.daemonSet(owners, installation, cluster))
          .as(Part.DISCOVERY.word(), Component.State.DISABLED);
    }
    if (!installation.deployment().isEmpty() && owners.isEmpty() && alarm.hasCome(retry)) {
      findOwner();
    }
    // Without its owner, the DaemonSet would outlive an uninstall.
    return lookup instanceof Outcome.Held
        ? lookup.as(Part.DISCOVERY.word(), Component.State.FAILED)
        : daemonSets.apply(
            Part.DISCOVERY, DiscoveryManifest.daemonSet(owners, installation, cluster));
  }

  private void findOwner() {
    String name = installation.deployment();
    try {
      JsonObject deployment = client.get(DEPLOYMENTS.path(installation.namespace(), name));
      owners =
          Ownership.ownedBy(
              DEPLOYMENTS.apiVersion(),
              "Deployment",
              name,
              KubeJson.text(deployment, "metadata", "uid"));
      lookup = new Outcome.Done();
    } catch (KubeException e) {
      retry = alarm.set(RETRY);
      lookup =
          e.isRetryable()
              ? new Outcome.Held(
                  Component.State.PROGRESSING, "Trying to read Deployment %s.".formatted(name))
              : new Outcome.Held(
                  Component.State.FAILED,
                  "Cannot read the Deployment that -deployment names. " + e.getMessage());
    }
  }
}
