package io.npukit.operator.control;

import io.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.kubernetes.client.extended.leaderelection.LeaderElector;
import io.npukit.kube.KubeClient;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one of several operators the leader. Two would each grant the same turn. */
public final class Election implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Election.class);
  private static final Duration LEASE = Duration.ofSeconds(30);
  private static final Duration RENEW_WITHIN = Duration.ofSeconds(20);
  private static final Duration PERIOD = Duration.ofSeconds(4);

  private final LeaseLock lock;
  private final LeaderElector elector;

  /** Does nothing yet. The host's name only makes the Lease's holder easy to find. */
  public Election(KubeClient client, String namespace, String host) {
    lock = new LeaseLock(client, namespace, host + "_" + UUID.randomUUID());
    elector =
        new LeaderElector(
            new LeaderElectionConfig(lock, LEASE, RENEW_WITHIN, PERIOD),
            failure -> log.warn("Cannot read the Lease. {}", failure.getMessage()));
  }

  /**
   * Returns once this process leads.
   *
   * @param lost runs on another thread when it no longer does
   */
  public void await(Runnable lost) throws InterruptedException {
    CountDownLatch leading = new CountDownLatch(1);
    new Thread(() -> elector.run(leading::countDown, lost), "election").start();
    leading.await();
  }

  /** Tells whether no other process can have taken over. */
  public boolean isLeading() {
    return lock.wasRenewedWithin(RENEW_WITHIN);
  }

  /** Hands the Lease on. */
  @Override
  public void close() {
    elector.close();
  }
}
