package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Part;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the DaemonSets, the exporter's Service and ServiceMonitor, and the classes as the resources
 * want them. It decides from its own watches, so a settled cluster gets no request.
 *
 * <p>A write that fails stops no other: it shows in its component, and {@code changed} is called
 * when it is time to try again. {@link #isSynced} and {@link #hasRuntimeClass} are for any thread,
 * and the rest for one. Resources must be valid.
 */
public final class Components implements AutoCloseable {
  /** The name of the exporter's DaemonSet, Service and ServiceMonitor. */
  public static final String EXPORTER = "npukit-exporter";

  /** What to tell of a pool that asks for DRA where there is none. */
  public static final String NO_DRA =
      "The cluster does not serve resource.k8s.io/v1, so the pool's plugin stays as it is. Upgrade to Kubernetes 1.34 or later, or set devices.owner to Plugin.";

  private static final String STAYS =
      "It stays on the nodes whose pods hold NPUs through ResourceClaims, since they could not end without it. It goes on offering their other chips, unless they are cordoned or tainted.";

  private final Installation installation;
  private final Alarm alarm;
  private final Applier applier;
  private final Mirror daemonSetMirror;
  private final Mirror services;
  private final PodTroubles troubles;
  private final RuntimeClassWatch runtimeClass;
  private final ServiceMonitors monitors;
  private final DeviceClasses deviceClasses;
  private final DaemonSetKeeper daemonSets;
  private final DiscoveryKeeper discovery;
  private final List<Watch> watches;

  /**
   * Starts the watches.
   *
   * @param changed asks for another pass. It is called on other threads, and must return soon.
   */
  public Components(KubeClient client, Installation installation, Runnable changed) {
    this.installation = installation;
    alarm = new Alarm(Clock.systemUTC(), changed);
    applier = new Applier(client, alarm);
    daemonSetMirror = new Mirror(changed, failure -> {});
    services = new Mirror(changed, failure -> {});
    troubles = new PodTroubles(changed);
    runtimeClass = new RuntimeClassWatch(client, changed);
    monitors = new ServiceMonitors(client, applier, alarm, changed);
    deviceClasses = new DeviceClasses(client, applier, alarm, changed);
    daemonSets = new DaemonSetKeeper(daemonSetMirror, troubles, applier, alarm);
    discovery = new DiscoveryKeeper(client, installation, daemonSets, alarm);
    String namespace = installation.namespace();
    watches =
        List.of(
            client.watch(Resource.DAEMON_SETS.in(namespace), daemonSetMirror),
            client.watch(Resource.SERVICES.named(namespace, EXPORTER), services),
            client.watch(Resource.PODS.in(namespace) + Ownership.OURS, troubles));
  }

  /**
   * Returns every image that the DaemonSets and the check pods pull, after the registry mapping and
   * sorted. The images of packages, which depend on the nodes, are not among them.
   */
  public static List<String> images(
      Installation installation, NpuCluster.Spec cluster, Collection<NpuPool> pools) {
    List<String> chosen = new ArrayList<>();
    if (cluster.discovery().enabled() || !pools.isEmpty()) {
      chosen.add(installation.image());
    }
    if (cluster.exporter().enabled()) {
      chosen.add(cluster.exporter().image());
    }
    pools.stream()
        .map(pool -> pool.spec().devices())
        .filter(devices -> devices.owner().runsPlugin())
        .forEach(devices -> chosen.add(devices.plugin().image()));
    return chosen.stream()
        .map(image -> Pods.image(image, installation, cluster))
        .distinct()
        .sorted()
        .toList();
  }

  /** Tells whether the watches have had their first lists. Nothing may be reconciled before. */
  public boolean isSynced() {
    return daemonSetMirror.isSynced()
        && services.isSynced()
        && troubles.isSynced()
        && runtimeClass.mirror().isSynced();
  }

  /** Tells whether RuntimeClass {@code ascend} exists, as ours or as another's. */
  public boolean hasRuntimeClass() {
    return runtimeClass.exists();
  }

  /**
   * Returns {@code discovery}, {@code runtime-class}, {@code exporter} and {@code service-monitor}.
   */
  public List<Component> reconcileCluster(Optional<NpuCluster> cluster) throws KubeException {
    requireSynced();
    Optional<NpuCluster> living = cluster.filter(it -> it.metadata().deletionTimestamp().isEmpty());
    NpuCluster.Spec spec =
        living.map(NpuCluster::spec).orElseGet(() -> Codec.defaults(NpuCluster.Spec.class));
    List<JsonObject> owners =
        living.map(it -> Ownership.ownedBy(Kind.CLUSTER, it.metadata())).orElse(List.of());
    ExporterManifests exporter = new ExporterManifests(owners, installation, spec);
    boolean monitored = spec.exporter().enabled() && spec.exporter().serviceMonitor().enabled();
    return List.of(
        discovery.reconcile(spec),
        new RuntimeClassKeeper(runtimeClass, applier)
            .reconcile(spec.runtime().integration(), owners),
        exporter(exporter),
        monitors.reconcile(monitored ? Optional.of(exporter.serviceMonitor()) : Optional.empty()));
  }

  /**
   * Returns {@code agent}, {@code device-plugin} and, for DRA, {@code device-classes}.
   *
   * @param claimed whether pods with claims need the pool's plugin, which is then not removed
   */
  public List<Component> reconcilePool(NpuPool pool, NpuCluster.Spec cluster, boolean claimed)
      throws KubeException {
    requireSynced();
    boolean living = pool.metadata().deletionTimestamp().isEmpty();
    NpuPool.Devices devices = pool.spec().devices();
    Optional<Component> classes =
        living && devices.owner() == NpuPool.Owner.DRA
            ? Optional.of(deviceClasses.reconcile(true))
            : Optional.empty();
    Optional<String> problem =
        classes
            .filter(it -> it.state() == Component.State.SKIPPED)
            .map(Component::message)
            .or(() -> PluginManifest.problem(devices.plugin()));
    List<Component> parts = new ArrayList<>();
    parts.add(keep(Part.AGENT, living, AgentManifest.daemonSet(pool, installation, cluster)));
    boolean wanted = living && devices.owner().runsPlugin();
    if (wanted && problem.isPresent()) {
      parts.add(plugin(Component.State.FAILED, problem.get()));
    } else if (!wanted && claimed) {
      parts.add(plugin(Component.State.PROGRESSING, STAYS));
    } else {
      JsonObject daemonSet = PluginManifest.daemonSet(pool, installation, cluster);
      if (claimed || classes.isPresent()) {
        // The garbage collector would take it away from the claims as soon as the pool is deleted.
        KubeJson.child(daemonSet, "metadata").remove("ownerReferences");
      }
      parts.add(keep(Part.PLUGIN, wanted, daemonSet));
    }
    classes.ifPresent(parts::add);
    return parts;
  }

  /**
   * Deletes what none of these pools needs: the DaemonSets of others, and the DeviceClasses.
   *
   * @param claimed the pools, deleted or not, whose plugins are needed by pods with claims
   */
  public void removeAllBut(Collection<NpuPool> pools, Set<String> claimed) throws KubeException {
    requireSynced();
    Set<String> kept = new HashSet<>(claimed);
    pools.forEach(pool -> kept.add(pool.name()));
    daemonSets.removePoolsOtherThan(kept);
    if (pools.stream().noneMatch(pool -> pool.spec().devices().owner() == NpuPool.Owner.DRA)) {
      deviceClasses.reconcile(false);
    }
  }

  private static Component plugin(Component.State state, String message) {
    return new Component(Part.PLUGIN.word(), state, "", 0, 0, message);
  }

  private Component keep(Part part, boolean wanted, JsonObject daemonSet) {
    return wanted
        ? daemonSets.apply(part, daemonSet)
        : daemonSets.remove(daemonSet).as(part.word(), Component.State.DISABLED);
  }

  private Component exporter(ExporterManifests manifests) {
    boolean wanted = manifests.cluster().exporter().enabled();
    Component pods = keep(Part.EXPORTER, wanted, manifests.daemonSet());
    Outcome service =
        wanted
            ? applier.apply(Resource.SERVICES, services, manifests.service())
            : applier.remove(Resource.SERVICES, services, manifests.service());
    return service instanceof Outcome.Held held && pods.state() != Component.State.FAILED
        ? new Component(
            pods.name(), held.state(), pods.image(), pods.desired(), pods.ready(), held.message())
        : pods;
  }

  private void requireSynced() {
    if (!isSynced()) {
      throw new IllegalStateException("Wait for isSynced() before reconciling.");
    }
  }

  /** Ends the watches. What was deployed stays. */
  @Override
  public void close() {
    alarm.close();
    monitors.close();
    deviceClasses.close();
    runtimeClass.close();
    watches.forEach(Watch::close);
  }
}
