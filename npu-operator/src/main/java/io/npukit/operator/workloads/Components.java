package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the DaemonSets, the exporter's Service and ServiceMonitor, and the RuntimeClass as the
 * resources want them. It decides from its own watches, so a settled cluster gets no request.
 *
 * <p>A write that fails stops no other: it shows in its component, and {@code changed} is called
 * when it is time to try again. {@link #isSynced} and {@link #hasRuntimeClass} are for any thread,
 * and the rest for one. Resources must be valid.
 */
public final class Components implements AutoCloseable {
  /** The name of the exporter's DaemonSet, Service and ServiceMonitor. */
  public static final String EXPORTER = "npukit-exporter";

  private final Installation installation;
  private final Alarm alarm;
  private final Applier applier;
  private final Mirror daemonSetMirror;
  private final Mirror services;
  private final PodTroubles troubles;
  private final RuntimeClassWatch runtimeClass;
  private final ServiceMonitors monitors;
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
        .filter(devices -> devices.owner() == NpuPool.Owner.PLUGIN)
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

  /** Returns {@code agent} and {@code device-plugin}. */
  public List<Component> reconcilePool(NpuPool pool, NpuCluster.Spec cluster) throws KubeException {
    requireSynced();
    boolean living = pool.metadata().deletionTimestamp().isEmpty();
    NpuPool.Devices devices = pool.spec().devices();
    boolean plugin = living && devices.owner() == NpuPool.Owner.PLUGIN;
    Optional<String> problem = PluginManifest.problem(devices.plugin());
    return List.of(
        keep(Part.AGENT, living, AgentManifest.daemonSet(pool, installation, cluster)),
        plugin && problem.isPresent()
            ? new Component(Part.PLUGIN.word(), Component.State.FAILED, "", 0, 0, problem.get())
            : keep(Part.PLUGIN, plugin, PluginManifest.daemonSet(pool, installation, cluster)));
  }

  /** Deletes the DaemonSets of all other pools, as the garbage collector would. */
  public void removePoolsOtherThan(Set<String> pools) throws KubeException {
    requireSynced();
    daemonSets.removePoolsOtherThan(pools);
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
    runtimeClass.close();
    watches.forEach(Watch::close);
  }
}
