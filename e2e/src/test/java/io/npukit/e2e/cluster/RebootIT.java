package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.SystemdHost.SERVICE;
import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.ChipSet;
import io.npukit.e2e.cluster.VolcanoScheduler.Decision;
import io.npukit.kube.KubeException;
import io.npukit.testkit.cluster.VendorRole;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a reboot does to a running pod, with the plugin as a host service in Volcano mode. The
 * kubelet admits its pods anew, and all depends on whether the plugin has registered by then.
 */
@Tag("guest")
@Tag("slow")
class RebootIT {
  @RegisterExtension static final SystemdHost HOST = new SystemdHost();

  private static final String JOB = "job";
  private static final String INSTALL =
      """
      mkdir -p /etc/npukit
      printf 'NODE_NAME=npu-node\\nFLAGS=-volcanoType\\n' > /etc/npukit/device-plugin.conf
      %s/systemd/install --no-start
      cp /share/ca.crt /root/
      sed 's/token: .*/token: %s/' /share/kubeconfig > /root/node.conf
      /opt/npukit/bin/cert-importer -kubeConfig=/root/node.conf
      /opt/npukit/systemd/install
      """;

  // The report is in /run, which a reboot empties.
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: %1$s}
      spec:
        schedulerName: volcano
        hostNetwork: true
        restartPolicy: Always
        automountServiceAccountToken: false
        terminationGracePeriodSeconds: 1
        tolerations: [{operator: Exists}]
        volumes: [{name: report, hostPath: {path: /run/reports, type: DirectoryOrCreate}}]
        containers:
        - name: main
          image: %2$s
          resources: {limits: {huawei.com/Ascend910: 2}}
          volumeMounts: [{name: report, mountPath: /report}]
          command:
          - sh
          - -c
          - |
            ls /dev/davinci[0-9]* > /report/draft
            mv /report/draft /report/%1$s
            trap exit TERM
            while :; do sleep 3; done
      """;

  private VolcanoScheduler scheduler;
  private ChipSet claim;

  @BeforeAll
  static void installTheService(@TempDir Path scratch) throws IOException {
    HOST.addDriver(scratch);
    HOST.unpackArchive();
    HOST.inGuest(INSTALL.formatted(SystemdHost.UNPACKED, VendorRole.V7_3.grant(HOST.plane())));
    HOST.awaitAllocatable(8);
  }

  @BeforeEach
  void runAJob() throws Exception {
    scheduler = new VolcanoScheduler(HOST.plane(), HOST.node().name());
    claim = run(JOB);
  }

  @AfterEach
  void removeThePods() {
    scheduler.close();
    HOST.plane().kubectl("delete", "pods", "--all");
    HOST.inGuest("rm -f /run/reports/*");
  }

  @Test
  void aPodKeepsItsChipsIfThePluginRegistersBeforeTheKubeletHearsOfIt() throws Exception {
    HOST.plane().stopApiServer();
    try {
      HOST.node().reboot();
      patiently("the plugin to register without an API server")
          .until(() -> HOST.inGuest("journalctl -b -u " + SERVICE).contains("Registered"));
    } finally {
      HOST.plane().startApiServer();
    }

    assertThat(awaitChips(JOB)).as(() -> status(JOB, "")).contains(claim);
    assertTheNextPodGetsOtherChips();
  }

  @Test
  void aPodFailsForGoodAndFreesItsChipsIfThePluginRegistersLater() throws Exception {
    HOST.inGuest("systemctl -q disable " + SERVICE);
    Optional<ChipSet> chips;
    try {
      HOST.node().reboot();
      chips = awaitChips(JOB);
    } finally {
      HOST.inGuest("systemctl -q enable --now " + SERVICE);
    }

    assertThat(chips).isEmpty();
    assertItHasFailedAndItsReplacementGetsItsChips();
  }

  /** The unit and the kubelet start side by side, and either can win. */
  @Test
  void leftToThemselvesAPodEitherKeepsItsChipsOrFailsAndFreesThem() throws Exception {
    HOST.node().reboot();

    Optional<ChipSet> chips = awaitChips(JOB);

    System.out.println("After a plain reboot the pod is " + status(JOB, ".phase"));
    if (chips.isPresent()) {
      assertThat(chips).contains(claim);
      assertTheNextPodGetsOtherChips();
    } else {
      assertItHasFailedAndItsReplacementGetsItsChips();
    }
  }

  private void assertTheNextPodGetsOtherChips() throws KubeException {
    HOST.awaitLiveChipCount();
    assertThat(scheduler.awaitUsableNode().free()).hasSize(6).doesNotContainAnyElementsOf(claim);
    assertThat(run("next")).doesNotContainAnyElementsOf(claim);
  }

  private void assertItHasFailedAndItsReplacementGetsItsChips() throws KubeException {
    assertThat(status(JOB, ".reason")).isEqualTo("UnexpectedAdmissionError");
    assertThat(status(JOB, ".message")).contains("no healthy devices present");
    HOST.awaitLiveChipCount();
    assertThat(scheduler.awaitUsableNode().free()).hasSize(8);
    assertThat(run("replacement")).isEqualTo(claim);
    assertThat(status(JOB, ".phase")).isEqualTo("Failed");
  }

  /** Schedules a pod, and returns its claim once it runs with just those chips. */
  private ChipSet run(String pod) throws KubeException {
    HOST.plane().apply(POD.formatted(pod, HOST.node().image()));
    Decision decision = scheduler.decide(List.of(pod)).get(0);
    scheduler.bind(decision);
    assertThat(awaitChips(pod)).as(() -> status(pod, "")).contains(decision.chips());
    return decision.chips();
  }

  /** Returns the chips with which the pod has started in this boot, or nothing if it has failed. */
  private static Optional<ChipSet> awaitChips(String pod) {
    String read = "cat /run/reports/" + pod + " 2> /dev/null || true";
    patiently(pod + " to start or fail")
        .until(() -> !HOST.inGuest(read).isEmpty() || status(pod, ".phase").equals("Failed"));
    Stream<String> nodes = HOST.inGuest(read).lines();
    int[] chips = nodes.mapToInt(node -> Integer.parseInt(node.replaceAll("\\D", ""))).toArray();
    return Optional.of(ChipSet.of(chips)).filter(set -> !set.isEmpty());
  }

  private static String status(String pod, String field) {
    return HOST.plane().kubectl("get", "pod", pod, "-o=jsonpath={.status" + field + "}");
  }
}
