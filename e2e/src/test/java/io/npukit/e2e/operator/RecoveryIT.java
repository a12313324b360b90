package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.ScriptedPool.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import io.npukit.testkit.host.HostFolder;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Chips that stop answering the real agent's probe. */
@Execution(ExecutionMode.CONCURRENT)
class RecoveryIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  @BeforeAll
  static void keepTheTestsFromHaltingEachOther() {
    rig.applyCluster("rebootBudget: {haltAt: 10}");
  }

  @Test
  void silentChipsTurnUnhealthyAndAnApprovedRebootCuresThem() {
    FolderNode node = node("asked", "OnApproval").reallyRun(Part.PLUGIN);
    rig.awaitReady("asked", NEW);
    awaitAllocatable(node, "4");

    node.host().silenceChips(1, HostFolder.Until.REBOOT);

    rig.awaitBlocked("asked", "ApprovalNeeded");
    awaitAllocatable(node, "3");
    assertThat(rig.history())
        .filteredOn(
            state ->
                state.metadata().name().equals("asked") && state.status().operation().isPresent())
        .map(state -> state.status().host().orElseThrow().probe().failures())
        .containsOnly(3);
    assertThat(node.isCordoned()).isTrue();
    assertThat(node.reboots()).isZero();

    rig.approveReboot("asked");
    rig.awaitReady("asked", NEW);
    awaitAllocatable(node, "4");
    assertThat(node.reboots()).isEqualTo(1);
    assertThat(node.journal("driver-package")).isEmpty();
  }

  @Test
  void theRequestIsWithdrawnWhenTheChipsRecoverFirst() {
    FolderNode node = node("healed", "OnApproval");
    rig.awaitReady("healed", NEW);
    node.host().silenceChips(4, HostFolder.Until.HEALED);
    rig.awaitBlocked("healed", "ApprovalNeeded");

    node.host().heal();

    assertThat(rig.awaitReady("healed", NEW).status().operation()).isEmpty();
    assertThat(rig.events("healed")).anyMatch(event -> event.startsWith("Withdrawn"));
    assertThat(node.isCordoned()).isFalse();
    assertThat(node.reboots()).isZero();
  }

  @Test
  void withRecoveryOffSilentChipsAreOnlyReported() {
    FolderNode node = node("off", "Off");
    rig.awaitReady("off", NEW);

    node.host().silenceChips(1, HostFolder.Until.REBOOT);

    rig.awaitStep("off", Step.BLOCKED);
    assertThat(rig.awaitBlocked("off", "ChipsNotAnswering")).contains("3 of 4 chips answer");
    assertThat(rig.mostCordoned(List.of("off"))).isZero();
    assertThat(node.reboots()).isZero();
  }

  @Test
  void aLoadedDriverWhoseChipsAreSilentIsRecoveredAndNeverCalledReady() {
    FolderNode node = rig.addNode("wedged", "wedged", HostFolder.builder("910-4").driver(NEW));
    node.host().silenceChips(4, HostFolder.Until.REBOOT);
    assertThat(node.loadedVersion()).contains(NEW);

    rig.applyPool("wedged", spec("Automatic"));

    rig.awaitReady("wedged", NEW);
    assertThat(rig.steps("wedged"))
        .containsOnlyOnce(Step.READY)
        .containsSubsequence(Step.REBOOTING, Step.VALIDATING, Step.READY);
    assertThat(node.reboots()).isEqualTo(1);
    assertThat(node.journal("driver-package")).isEmpty();
  }

  private static FolderNode node(String name, String policy) {
    rig.applyPool(name, spec(policy));
    return rig.addNode(name, name, HostFolder.builder("910-4").driver(NEW));
  }

  private static String spec(String policy) {
    return ScriptedPool.driver(NEW) + "recovery: {policy: '%s', probeSeconds: 2}".formatted(policy);
  }

  private static void awaitAllocatable(FolderNode node, String chips) {
    rig.await(
        chips + " healthy chips",
        () ->
            KubeJson.text(rig.api().get(node.path()), "status", "allocatable", ClusterAdmin.NPU)
                .equals(chips),
        node.name());
  }
}
