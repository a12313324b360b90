package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.volcano.DeviceInfo.SEPARATED;
import static io.npukit.e2e.volcano.Waits.eventually;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the fault policy and resets show in Kubernetes. */
class ChipLifeIT {
  private static final long RESTART = 0x80E18005L;
  private static final long FLAPPING = 0x80E01801L;
  private static final long HARMLESS = 0x80E21007L;
  private static final String CONFIG_MAPS = "/api/v1/namespaces/kube-system/configmaps";

  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @Test
  void aFaultAndAnIllegalPlacementBecomeEventsOnTheWorkloadsOwnPod() throws Exception {
    node.server910().serve();
    BoundPod split = node.bind("split", 3, 4);
    BoundPod bystander = node.bind("bystander", 0);
    split.run();
    bystander.run();

    node.driver().raise(4, RESTART);

    eventually(
        () ->
            assertThat(split.events())
                .hasSize(2)
                .anyMatch(
                    it -> it.startsWith("Warning NPUIllegalPlacement: Ascend910-3,Ascend910-4 "))
                .contains(
                    "Warning NPUFault: Ascend910-4 has fault 80E18005 (RestartNPU: reset the chip)."));
    assertThat(bystander.events()).isEmpty();
  }

  @Test
  void aRulesSeparationReachesTheConfigMapAfterAnOutageAndEndsWithItsRemoval() throws Exception {
    node.server910().serve();
    node.link.cut();
    for (int times = 0; times < 2; times++) {
      node.rig.awaitUnhealthy();
      node.driver().raise(5, FLAPPING);
      node.rig.awaitUnhealthy(5);
      node.driver().recover(5, FLAPPING);
    }
    node.plugin.awaitLine("is unhealthy: it is separated because", PATIENCE);
    node.link.mend();

    node.deviceInfo.await(info -> assertThat(info.data()).containsEntry(SEPARATED, "Ascend910-5"));
    node.deviceInfo.edit(SEPARATED, "");

    node.deviceInfo.awaitFree(0, 1, 2, 3, 4, 5, 6, 7);
    assertThat(node.deviceInfo.current().data()).containsEntry(SEPARATED, "");
  }

  @Test
  void theFaultConfigMapActsLiveAndItsLastGoodVersionOutlastsABadEditAndARestart()
      throws Exception {
    node.server910().serve();
    node.driver().raise(1, HARMLESS);
    String path = CONFIG_MAPS + "/mindx-dl-fault-config";
    node.admin()
        .create(
            CONFIG_MAPS,
            Map.of(
                "metadata", Map.of("name", "mindx-dl-fault-config"),
                "data", Map.of("faultCode.json", "{\"SeparateNPUCodes\":[\"80E21007\"]}")));
    try {
      node.rig.awaitUnhealthy(1);

      node.admin()
          .patch(
              path, Map.of("data", Map.of("faultCode.json", "{\"SeparateNPUCodes\":[\"8OE\"]}")));
      node.plugin.awaitLine("8OE", PATIENCE);
      node.kill();
      node.link.cut();
      assertThat(node.start().unhealthyIds()).containsExactly("Ascend910-1");
      node.link.mend();
    } finally {
      node.admin().delete(path);
    }
    node.rig.awaitUnhealthy();
  }

  @Test
  void aGroupUnderResetIsRecoveringWithNoFaultOnItsGoodChips() throws Exception {
    node.server910().serve("-hotReset=2");

    node.driver().raise(5, RESTART);

    DeviceInfo withdrawn =
        node.deviceInfo.await(
            info ->
                assertThat(info.deviceList())
                    .containsEntry(
                        "huawei.com/Ascend910-Recovering",
                        Recorded.names("Ascend910", 4, 5, 6, 7)));
    assertThat(withdrawn.free()).containsExactly(0, 1, 2, 3);
    assertThat(withdrawn.deviceList().get("huawei.com/Ascend910-Fault"))
        .doesNotContain("Ascend910-4");
    node.deviceInfo.awaitFree(0, 1, 2, 3, 4, 5, 6, 7);
    assertThat(node.driver().resets()).hasSize(1);
  }

  @Test
  void givingUpShowsOnTheNode() throws Exception {
    node.machine("310P-sparse-4", identity()).serve("-hotReset=0");
    node.driver().fail(SimulatedLibrary.IN_BAND_RESET, 2, -8255);

    node.driver().raise(2, RESTART);

    eventually(
        () ->
            assertThat(node.annotations().get("ResetInfo"))
                .matches(".*ManualResetDevs\":\\[\\{.*\"PhyID\":2,.*"));
  }
}
