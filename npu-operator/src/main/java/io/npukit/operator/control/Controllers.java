package io.npukit.operator.control;

import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.operator.api.Installation;
import io.npukit.operator.webhook.Webhook;
import io.npukit.operator.workloads.Components;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that the leader does. It keeps nothing that the API server cannot give back. */
public final class Controllers implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Controllers.class);
  private static final int NODE_THREADS = 4;

  /** Changes to many nodes share one write of a pool's status. */
  private static final Duration GATHERING = Duration.ofMillis(200);

  /** For what time alone changes, such as a window. A pass that finds nothing makes no request. */
  private static final Duration RESYNC = Duration.ofSeconds(20);

  // Keys of the second queue, beside the pools' names, none of which has a space.
  private static final String EVERYTHING = "every policy";
  private static final String CLUSTER = "the cluster";
  private static final String TIMER = "the timer";

  private final Workers nodeWorkers = new Workers();
  private final Workers policyWorkers = new Workers();
  private final AtomicBoolean gathering = new AtomicBoolean();
  private final KubeClient client;
  private final Caches caches;
  private final Components components;
  private final NodeController nodes;
  private final PolicyController policies;
  private boolean hadRuntimeClass;

  /** Call this only as the leader: what is listed from now on has all of a predecessor's writes. */
  public Controllers(KubeClient client, Installation installation, Optional<Webhook> webhook) {
    Clock clock = Clock.systemUTC();
    this.client = client;
    caches = new Caches(installation.namespace(), nodeWorkers::add, this::summarizeSoon);
    components = new Components(client, installation, this::summarizeSoon);
    Fleet fleet = new Fleet(this::summarizeSoon);
    Records records = new Records(client, caches);
    Situations situations =
        new Situations(
            client, caches, installation.namespace(), components::hasRuntimeClass, clock);
    nodes =
        new NodeController(
            caches, situations, fleet, records, new Effects(client, caches, installation));
    policies = new PolicyController(caches, situations, fleet, records, components, webhook, clock);
  }

  /**
   * Waits for the first lists, and starts the work.
   *
   * @param leading whether this process is still sure to be the leader
   */
  public void start(BooleanSupplier leading) throws InterruptedException {
    caches.watch(client);
    for (int polls = 1; !caches.areSynced() || !components.isSynced(); polls++) {
      Thread.sleep(20);
      if (polls % 1500 == 0) {
        log.warn(
            "Still waiting for the first lists. Are the CRDs and the operator's rights there?");
      }
    }
    caches.refreshPolicies();
    caches.nodeNames().forEach(nodes::enrol);
    log.info("The controllers are running.");
    nodeWorkers.start(NODE_THREADS, leading, nodes::reconcile);
    policyWorkers.start(1, leading, this::reconcilePolicy);
    policyWorkers.add(TIMER);
  }

  @Override
  public void close() {
    nodeWorkers.close();
    policyWorkers.close();
    components.close();
  }

  /** Has the workloads and the statuses of the policies looked at. Returns at once. */
  public void summarizeSoon() {
    if (gathering.compareAndSet(false, true)) {
      policyWorkers.addAfter(EVERYTHING, GATHERING);
    }
  }

  private Optional<Duration> reconcilePolicy(String key) throws KubeException {
    switch (key) {
      case TIMER -> {
        caches.nodeNames().forEach(nodeWorkers::add);
        policyWorkers.add(EVERYTHING);
        return Optional.of(RESYNC);
      }
      case EVERYTHING -> spread();
      case CLUSTER -> policies.reconcileCluster();
      default -> policies.reconcilePool(key);
    }
    return Optional.empty();
  }

  private void spread() {
    gathering.set(false);
    policies.wake(nodeWorkers::add);
    if (hadRuntimeClass != components.hasRuntimeClass()) {
      hadRuntimeClass = !hadRuntimeClass;
      caches.nodeNames().forEach(nodeWorkers::add);
    }
    policyWorkers.add(CLUSTER);
    caches.pools.names().forEach(policyWorkers::add);
  }
}
