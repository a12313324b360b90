package io.npukit.e2e.life;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.command.control.Status;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.plugin.PluginProcess;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FaultPolicyIT {
  private static final long HARMLESS = 0x80E21007L;

  /** The built-in policy separates a chip at the second of these in a day. */
  private static final long COUNTED = 0x80C98008L;

  private static final String CODES = "faultCode.json";
  private static final String RULES = "faultCustomization.json";

  @RegisterExtension final Rig rig = new Rig();
  private final Admin admin = new Admin(rig);

  private record Level(long code, String name, String idle, String inUse) {}

  @Test
  @SideBySide
  void eachLevelActsOnAnIdleChipAndOnOneInUseUntilItsFaultPasses() throws Exception {
    List<Level> levels =
        List.of(
            new Level(HARMLESS, "NotHandleFault", "available", "available"),
            new Level(0x80818C06L, "SubHealthFault", "available", "available"),
            new Level(0x80BB8003L, "RestartRequest", "withdrawn", "withdrawn"),
            new Level(0x8C204E00L, "RestartBusiness", "withdrawn", "withdrawn"),
            new Level(0x8C044E00L, "FreeRestartNPU", "withdrawn", "withdrawn"),
            new Level(0x80CB8001L, "RestartNPU", "withdrawn", "withdrawn"),
            new Level(0x8ABCDEF0L, "PreSeparateNPU", "withdrawn", "draining"),
            new Level(SEPARATE, "SeparateNPU", "withdrawn", "withdrawn"));
    rig.node("A2-16");
    admin.runningPod("trainer", 8, 9, 10, 11, 12, 13, 14, 15);
    rig.start();
    rig.kubelet.awaitAllocatable(NPU, 16);

    // No built-in code is PreSeparateNPU, but an unknown one of minor severity is taken as that.
    for (int chip = 0; chip < 16; chip++) {
      rig.library.raise(chip, levels.get(chip % 8).code(), 1);
    }

    Status status =
        admin.awaitStatus(node -> node.chips().stream().noneMatch(it -> it.faults().isEmpty()));
    for (Status.Chip chip : status.chips()) {
      Level level = levels.get(chip.id() % 8);
      assertThat(chip.faults()).map(Status.Fault::level).containsExactly(level.name());
      assertThat(chip.availability())
          .as("%s", chip)
          .isEqualTo(chip.id() < 8 ? level.idle() : level.inUse());
    }
    assertThat(status.chips().get(5).next()).contains("-hotReset is off");
    rig.awaitUnhealthy(2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 15);
    for (int chip = 0; chip < 16; chip++) {
      rig.library.recover(chip, levels.get(chip % 8).code());
    }
    rig.awaitUnhealthy();
    assertThat(rig.library.resets()).isEmpty();
  }

  @Test
  @SideBySide
  void aFaultThatComesBackSeparatesItsChipAcrossRestartsUntilARelease() throws Exception {
    PluginProcess first = rig.serve910();
    comeAndGo(3);
    rig.awaitUnhealthy();
    // An order is answered only when everything is on disk.
    admin.npukit("release", "0");
    admin.kill(first);

    PluginProcess second = rig.start();
    rig.kubelet.awaitAllocatable(NPU, 8);
    comeAndGo(3);
    assertThat(admin.awaitChip(3, chip -> chip.holds().contains("separated")).reason())
        .contains("came 2 times within 24 h", "npukit release 3");
    admin.npukit("release", "0");
    admin.kill(second);

    rig.start();
    assertThat(rig.kubelet.awaitList(NPU, any -> true).unhealthyIds()).isEqualTo(ids(3));
    admin.awaitStatus(any -> true);
    admin.npukit("release", "3");
    comeAndGo(3);
    rig.awaitUnhealthy();
    assertThat(admin.status().separated()).isEmpty();
  }

  @Test
  @SideBySide
  void aDurationRuleRaisesAFaultThatLasts() throws Exception {
    rig.node("910-8");
    admin.override(RULES, duration("80E21007", 2, "SeparateNPU"));
    rig.start();
    rig.kubelet.awaitAllocatable(NPU, 8);

    rig.library.raise(1, HARMLESS);
    rig.awaitUnhealthy(1);
    assertThat(admin.awaitChip(1, chip -> true).reason()).contains("lasted more than 2 s");
    rig.library.recover(1, HARMLESS);
    rig.awaitUnhealthy();
  }

  @Test
  @SideBySide
  void aLinkCountsAsDownOnlyAfterItsTimeoutAndNeverWithdrawsTheChip() throws Exception {
    rig.node("910-8");
    admin.override(RULES, duration("81078603", 600, "PreSeparateNPU"));
    rig.start();
    rig.kubelet.awaitAllocatable(NPU, 8);
    // Nothing is then of unknown age: every link has been read once, and was up.
    rig.library.trace();
    Admin.eventually(() -> rig.library.callCount("dcmi_get_device_network_health"), n -> n > 16);

    rig.library.setLinkUp(0, false);
    rig.library.raise(0, 0x81078603L);
    assertThat(admin.awaitChip(0, chip -> !chip.faults().isEmpty()).networkHealthy()).isTrue();
    admin.override(RULES, duration("81078603", 1, "PreSeparateNPU"));
    admin.awaitChip(0, chip -> !chip.networkHealthy());
    assertThat(rig.kubelet.prefer(NPU, ids(0, 1), List.of(), 1)).isEqualTo(ids(1));
    rig.library.setLinkUp(0, true);
    rig.library.recover(0, 0x81078603L);
    admin.awaitChip(0, Status.Chip::networkHealthy);

    assertThat(rig.kubelet.lists(NPU)).allMatch(list -> list.unhealthyIds().isEmpty());
  }

  @Test
  @SideBySide
  void anOverrideAppliesLiveAndABadEditKeepsItEvenAcrossARestart() throws Exception {
    PluginProcess first = rig.serve910();
    rig.library.raise(1, HARMLESS);
    admin.override(CODES, "{\"SeparateNPUCodes\": [\"80E21007\"]}");
    rig.awaitUnhealthy(1);

    admin.override(CODES, "{\"SeparateNPUCodes\": [");
    Status status = admin.awaitStatus(node -> !node.policyProblems().isEmpty());
    assertThat(status.policyProblems()).singleElement().asString().contains("/usr/local/" + CODES);
    assertThat(status.chips().get(1).availability()).isEqualTo("withdrawn");
    assertThat(admin.npukit("status")).contains("Fault policy: ");
    admin.kill(first);
    rig.start();
    assertThat(rig.kubelet.awaitList(NPU, any -> true).unhealthyIds()).isEqualTo(ids(1));

    Files.delete(rig.root.resolve("usr/local").resolve(CODES));
    rig.awaitUnhealthy();
    admin.awaitStatus(node -> node.policyProblems().isEmpty());
  }

  @Test
  @SideBySide
  void neitherAFirstReadingNorAFaultWhoseEndHasNoEventKeepsAChipOut() throws Exception {
    rig.node("910-8").library.fail("dcmi_get_device_health", ALL_CHIPS, -8012);
    rig.start();
    assertThat(rig.kubelet.awaitList(NPU, any -> true).healthyIds()).isEmpty();
    rig.library.reset();
    rig.kubelet.awaitAllocatable(NPU, 8);

    rig.library.raise(3, COUNTED);
    rig.awaitUnhealthy(3);
    rig.library.recoverQuietly(3, COUNTED);
    rig.awaitUnhealthy();
    rig.library.oneOff(4, COUNTED, 2);
    Admin.eventually(
        () -> rig.kubelet.lists(NPU),
        lists -> lists.stream().anyMatch(list -> list.unhealthyIds().equals(ids(4))));
    rig.awaitUnhealthy();
  }

  @Test
  @SideBySide
  void aRestartDropsAClearedFaultFindsADeadLinkAndKeepsASeparation() throws Exception {
    PluginProcess first = rig.serve910();
    rig.library.raise(3, COUNTED);
    admin.awaitChip(3, chip -> !chip.faults().isEmpty());
    admin.npukit("separate", "5");
    admin.kill(first);
    int listsBefore = rig.kubelet.lists(NPU).size();

    rig.library.recover(3, COUNTED);
    rig.library.setLinkUp(0, false);
    admin.override(RULES, duration("81078603", 600, "PreSeparateNPU"));
    rig.start();

    rig.awaitUnhealthy(5);
    assertThat(rig.kubelet.lists(NPU).get(listsBefore).unhealthyIds()).isEqualTo(ids(5));
    admin.awaitChip(0, chip -> !chip.networkHealthy());
  }

  private void comeAndGo(int id) {
    rig.library.raise(id, COUNTED);
    admin.awaitChip(id, chip -> !chip.faults().isEmpty());
    rig.library.recover(id, COUNTED);
    admin.awaitChip(id, chip -> chip.faults().isEmpty());
  }

  private static String duration(String code, int seconds, String level) {
    return """
        {"FaultDuration": [
          {"EventId": ["%s"], "FaultTimeout": %d, "RecoverTimeout": 0, "FaultHandling": "%s"}]}
        """
        .formatted(code, seconds, level);
  }
}
