package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.e2e.volcano.Recorded.CONFIGURATION;
import static io.npukit.e2e.volcano.Recorded.KUBELET_IDS;
import static io.npukit.e2e.volcano.Recorded.NODE_IP;
import static io.npukit.e2e.volcano.Recorded.REAL;
import static io.npukit.e2e.volcano.Recorded.configurationV7;
import static io.npukit.e2e.volcano.Recorded.envs;
import static io.npukit.e2e.volcano.Recorded.names;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.CheckpointForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plugin is killed, or its state folder fails it. */
class RestartIT {
  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @Test
  void theLedgerAloneCarriesAnAnswerOverARestartBeforeThePodIsAnnotated() throws Exception {
    node.server910(kubelet -> kubelet.checkpoint(CheckpointForm.ABSENT)).serve();
    node.kubelet().ignorePreferences();
    BoundPod pod = node.bind("job", 2);
    node.deviceInfo.awaitFree(0, 1, 3, 4, 5, 6, 7);
    node.link.cut();
    assertThat(pod.run()).isEqualTo(Allocation.ofEnv(ids(7), envs("2")));
    node.kill();
    assertThat(pod.annotations()).doesNotContainKey(REAL);
    node.driver().raise(2, SEPARATE);

    assertThat(node.start().unhealthyIds()).isEqualTo(ids(7));

    node.link.mend();
    assertThat(pod.awaitServed(2))
        .containsEntry(KUBELET_IDS, names(7))
        .containsEntry(CONFIGURATION, configurationV7("job", NODE_IP, 2));
  }

  @Test
  void afterARestartTheFirstListAndEveryVersionKnowTheRunningPods() throws Exception {
    runAliasedOnChip2();
    node.kill();
    int before = node.deviceInfo.history().size();
    node.driver().raise(2, SEPARATE);

    assertThat(node.start().unhealthyIds()).isEqualTo(ids(7));

    assertThat(node.deviceInfo.historyAfter(before))
        .allSatisfy(
            version -> {
              assertThat(version.unhealthy()).containsExactly(2);
              assertThat(version.free()).hasSize(6);
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"version\":1,\"po", ""})
  void aDamagedLedgerIsRebuilt(String remains) throws Exception {
    runAliasedOnChip2();
    node.kill();
    int before = node.deviceInfo.history().size();
    Path ledger = node.stateFolder().resolve("ledger.json");
    assertThat(ledger).isNotEmptyFile();
    Files.writeString(ledger, remains);
    node.driver().raise(2, SEPARATE);

    assertThat(node.start().unhealthyIds()).isEqualTo(ids(7));

    node.plugin.awaitLine("ledger.json", PATIENCE);
    node.driver().recover(2, SEPARATE);
    node.deviceInfo.awaitFree(0, 1, 3, 4, 5, 6, 7);
    node.kubelet().awaitAllocatable(NPU, 8);
    BoundPod thief = node.bind("thief", 2);
    thief.assertRefused();
    thief.reportRejected();
    assertThat(node.bind("next", 3).run()).isEqualTo(Allocation.ofEnv(ids(6), envs("3")));
    assertThat(node.deviceInfo.historyAfter(before))
        .noneMatch(version -> version.free().contains(2));
  }

  @Test
  void whileNothingCanBeSavedOnlyAliasedAllocationsAreRefused() throws Exception {
    node.server910().serve();
    // Permissions would not stop root, but a file in the folder's place does.
    Path aside = Files.move(node.stateFolder(), node.rig.root.resolve("aside"));
    Files.createFile(node.stateFolder());

    BoundPod plain = node.bind("plain", 0);
    assertThat(plain.run()).isEqualTo(Allocation.ofEnv(ids(0), envs("0")));
    plain.awaitServed(0);
    node.kubelet().ignorePreferences();
    BoundPod aliased = node.bind("aliased", 1);
    aliased.assertRefused();
    aliased.reportRejected();
    node.driver().raise(7, SEPARATE);
    node.rig.awaitUnhealthy(7);
    node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6);
    assertThat(aliased.annotations()).doesNotContainKey(REAL);

    Files.delete(node.stateFolder());
    Files.move(aside, node.stateFolder());
    assertThat(node.bind("later", 1).run()).isEqualTo(Allocation.ofEnv(ids(6), envs("1")));
  }

  private void runAliasedOnChip2() throws IOException {
    node.server910().serve();
    node.kubelet().ignorePreferences();
    BoundPod pod = node.bind("job", 2);
    assertThat(pod.run()).isEqualTo(Allocation.ofEnv(ids(7), envs("2")));
    pod.awaitServed(2);
    node.deviceInfo.awaitFree(0, 1, 3, 4, 5, 6, 7);
  }
}
