package io.npukit.e2e.cluster;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Tests on the guest of {@link RealNodeIT} that need Volcano mode, and a scheduler for it. */
abstract class ScheduledNodeTests {
  final TestCluster cluster;
  final GuestPlugin plugin;
  VolcanoScheduler scheduler;

  ScheduledNodeTests(TestCluster cluster, GuestPlugin plugin) {
    this.cluster = cluster;
    this.plugin = plugin;
  }

  @BeforeEach
  void startThePluginAndTheScheduler() throws Exception {
    scheduler = new VolcanoScheduler(cluster.plane(), cluster.node().name());
    plugin.ensureRunningForVolcano();
  }

  @AfterEach
  void stopTheScheduler() {
    scheduler.close();
  }
}
