package io.npukit.bridge.kubelet;

import io.npukit.kubelet.ContainerDevices;
import io.npukit.kubelet.KubeletCheckpoint;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.PodDevices;
import io.npukit.kubelet.PodResourcesClient;
import io.npukit.node.LiveNode;
import io.npukit.node.ledger.Tenant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows which container has which chip on a node that any plugin serves, HAMi's too. It only
 * reads, and keeps its last answer while the kubelet is away. Thread-safe.
 */
public final class KubeletTenants implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KubeletTenants.class);

  private final LiveNode node;
  private final KubeletPaths paths;
  private final PodResourcesClient podResources;
  private final Set<String> failing = new HashSet<>();
  private final Thread reader = new Thread(this::keepReading, "npukit-kubelet-tenants");
  private boolean hadCheckpoint;
  private Set<Tenant> granted = Set.of();
  private volatile Set<Tenant> tenants = Set.of();

  private interface Source<T> {
    T read() throws IOException;
  }

  private KubeletTenants(LiveNode node, Path hostRoot) {
    this.node = node;
    this.paths = KubeletPaths.under(hostRoot);
    this.podResources = new PodResourcesClient(paths);
  }

  /** Starts reading every five seconds, once the product is known, and returns at once. */
  public static KubeletTenants start(LiveNode node, Path hostRoot) {
    KubeletTenants tenants = new KubeletTenants(node, hostRoot);
    tenants.reader.setDaemon(true);
    tenants.reader.start();
    return tenants;
  }

  /** Returns the latest answer, and never blocks. */
  public Set<Tenant> current() {
    return tenants;
  }

  private void keepReading() {
    try {
      Catalogue catalogue = new Catalogue(node.awaitSurvey().deviceType(), false, Map.of());
      while (true) {
        read("pod resources, which name the containers", podResources::listPods)
            .ifPresent(listing -> follow(catalogue, listing));
        Thread.sleep(Pace.USUAL.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void follow(Catalogue catalogue, List<PodDevices> pods) {
    List<ContainerDevices> listing = pods.stream().flatMap(pod -> pod.devices().stream()).toList();
    Optional<List<KubeletCheckpoint.Entry>> fresh =
        read(
            "checkpoint, which tells their true chips",
            () -> KubeletCheckpoint.read(paths.checkpoint()));
    hadCheckpoint |= fresh.isPresent();
    granted =
        fresh.isEmpty() && hadCheckpoint
            ? TenantRecords.stillListed(granted, listing)
            : new TenantRecords(catalogue, fresh).of(listing);
    Set<Tenant> all = new HashSet<>(granted);
    all.addAll(ClaimRecords.tenants(pods));
    tenants = Set.copyOf(all);
  }

  private <T> Optional<T> read(String name, Source<T> source) {
    try {
      T value = source.read();
      failing.remove(name);
      return Optional.of(value);
    } catch (IOException e) {
      if (failing.add(name) && !Thread.currentThread().isInterrupted()) {
        LOG.warn("Cannot read the kubelet's {}: {}", name, e.getMessage());
      }
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    reader.interrupt();
    podResources.close();
  }
}
