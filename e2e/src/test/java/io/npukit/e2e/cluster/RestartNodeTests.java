package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.ChipSet;
import io.npukit.e2e.cluster.VolcanoScheduler.Decision;
import io.npukit.kube.KubeException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The restarts through which Kubernetes' own node tests take a device plugin. They run in Volcano
 * mode, where the plugin has the most to remember, on the guest of {@link RealNodeIT}.
 */
abstract class RestartNodeTests extends ScheduledNodeTests {
  private static final ChipSet ALL = ChipSet.range(0, 8);
  private static final String CONTAINER_ID = ".status.containerStatuses[0].containerID";

  private record Job(Pod pod, ChipSet claim) {}

  RestartNodeTests(TestCluster cluster, GuestPlugin plugin) {
    super(cluster, plugin);
  }

  /** Where both restart, the new kubelet takes up the pod while there is no plugin. */
  @ParameterizedTest
  @CsvSource({
    "container",
    "kubelet",
    "plugin",
    "container-kubelet",
    "container-plugin",
    "kubelet-plugin",
    "container-kubelet-plugin"
  })
  void aPodKeepsItsChipsAndTheNextGetsOthersAfterARestartOf(String parts) throws Exception {
    Job job = run(manifest("through-" + parts, 2).restarting());
    String container = job.pod().field(CONTAINER_ID);

    if (parts.contains("plugin")) {
      plugin.kill();
    }
    if (parts.contains("kubelet")) {
      restartTheKubeletUnder(job.pod());
    }
    plugin.ensureRunningForVolcano();
    plugin.awaitNewKubelet();
    assertThat(job.pod().field(CONTAINER_ID)).isEqualTo(container);
    if (parts.contains("container")) {
      job.pod().main().end();
      patiently("a new container").until(() -> !job.pod().field(CONTAINER_ID).equals(container));
    }

    job.pod().main().awaitHeartbeat();
    assertHasItsClaim(job);
    assertThat(scheduler.awaitUsableNode().free()).isEqualTo(ALL.minus(job.claim()));
    assertThat(run(manifest("beside-" + parts, 2)).claim())
        .doesNotContainAnyElementsOf(job.claim());
    assertThat(job.pod().field(".status.containerStatuses[0].restartCount"))
        .isEqualTo(parts.contains("container") ? "1" : "0");
  }

  @Test
  void aPodThatHasSucceededStaysSoAndHoldsNothingAfterBothHaveRestarted() throws Exception {
    Pod done = run(manifest("done", 4)).pod();
    done.main().end();
    patiently("its end").until(() -> done.field(".status.phase").equals("Succeeded"));

    plugin.kill();
    cluster.node().restartKubelet();
    plugin.ensureRunningForVolcano();

    assertThat(run(manifest("after-done", 8)).claim()).isEqualTo(ALL);
    assertThat(done.field(".status.phase")).isEqualTo("Succeeded");
  }

  @Test
  void theChipsOfAPodThatIsDeletedWhileTheKubeletIsDownGoToTheNext() throws Exception {
    Pod orphan = run(manifest("orphan", 2)).pod();

    cluster.inGuest("kill -STOP $(cat /run/kubelet.pid)");
    try {
      cluster.plane().kubectl("delete", "pod", orphan.name(), "--force", "--grace-period=0");
    } finally {
      cluster.inGuest("kill -KILL $(cat /run/kubelet.pid)");
    }
    plugin.awaitNewKubelet();
    patiently("the orphan's container to be killed")
        .until(() -> !cluster.inGuest("ps -o args").contains("heartbeat"));

    assertThat(run(manifest("after-orphan", 8)).claim()).isEqualTo(ALL);
  }

  /** The kubelet logs each pod just before it admits it. */
  private void restartTheKubeletUnder(Pod pod) {
    String count = "grep 'SyncLoop.*ADD' /share/kubelet.log | grep -c '" + pod.name() + "'";
    String before = cluster.inGuest(count);
    cluster.node().restartKubelet();
    patiently("the kubelet to take up the pod").until(() -> !cluster.inGuest(count).equals(before));
  }

  private PodManifest manifest(String name, int chips) {
    return new PodManifest(cluster, name).forVolcano().container(Pod.MAIN, chips);
  }

  private Job run(PodManifest manifest) throws KubeException {
    Pod pod = manifest.create();
    Decision decision = scheduler.decide(List.of(pod.name())).get(0);
    scheduler.bind(decision);
    Job job = new Job(pod, decision.chips());
    assertHasItsClaim(job);
    return job;
  }

  private static void assertHasItsClaim(Job job) {
    job.pod().awaitPhase("Running");
    Container main = job.pod().main();
    main.awaitReport();
    assertThat(main.visibleChips()).containsExactlyInAnyOrderElementsOf(job.claim());
    assertThat(main.devices())
        .containsExactlyInAnyOrderElementsOf(
            GuestDriver.nodesFor(job.claim().toList().stream().mapToInt(Integer::intValue)));
  }
}
