package io.npukit.e2e.life;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.command.control.Status;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.dcmi.SimulatedReset;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.testkit.plugin.PluginProcess;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HotResetIT {
  private static final String ON = "-hotReset=2";
  private static final long RESTART = 0x80CB8001L;
  private static final long RESTART_WHEN_IDLE = 0x8C044E00L;
  private static final String PROCESSES = "dcmi_get_device_resource_info";

  @RegisterExtension final Rig rig = new Rig();
  private final Admin admin = new Admin(rig);

  @ParameterizedTest(name = "{0}")
  @SideBySide
  @CsvSource({
    // machine, device type, mode, faulty chip, the chips withdrawn, those that go down
    "910-8,       Ascend910,  2, 5, 4-7,       4-7",
    "300T-2,      Ascend910,  2, 1, 0-1,       1",
    "A2-8,        Ascend910,  2, 5, 0-7,       0-7",
    "A2-16,       Ascend910,  2, 9, 0-15,      0-15",
    "300I-A2-2,   Ascend910,  0, 1, 1,         1",
    "A3-16,       Ascend910,  2, 3, 2-3 10-11, 2-3 10-11",
    "300I-16,     Ascend310,  0, 6, 6,         6",
    "300I-Duo-8,  Ascend310P, 0, 3, 2-3,       2-3",
    "300I-Pro-4,  Ascend310P, 0, 2, 2,         2"
  })
  void withdrawsWhatAResetTakesDownUntilItHasBooted(
      String machine, String type, int mode, int faulty, String withdrawn, String down)
      throws Exception {
    String resource = "huawei.com/" + type;
    List<String> group = chips(withdrawn).stream().map(chip -> type + "-" + chip).toList();
    int all = rig.node(machine).library.machine().chips().size();
    rig.library.neverBoot(ALL_CHIPS);
    rig.library.raise(faulty, RESTART);
    rig.start("-hotReset=" + mode);

    awaitResets(1);
    rig.kubelet.awaitList(resource, list -> list.unhealthyIds().equals(group));
    assertThatThrownBy(() -> rig.kubelet.allocate(resource, group.subList(0, 1)))
        .hasMessageContaining("is being reset");
    rig.library.setBootTime(ALL_CHIPS, Duration.ZERO);
    rig.kubelet.awaitAllocatable(resource, all);

    assertThat(rig.library.resets()).map(SimulatedReset::chips).containsExactly(chips(down));
    assertThat(rig.kubelet.lists(resource))
        .allMatch(list -> group.containsAll(list.unhealthyIds()));
  }

  @Test
  @SideBySide
  void givesUpAtOnceOnAChipThatCannotBeReset() throws Exception {
    rig.node("310B-1").library.raise(0, RESTART);
    rig.start("-hotReset=0");

    admin.awaitChip(0, chip -> chip.reset().equals("given-up"));
    assertThat(rig.library.resets()).isEmpty();
  }

  @Test
  @SideBySide
  void waitsForAPodACheckpointEntryAndAProcessWhileTheBusyChipsStayHealthy() throws Exception {
    rig.node("910-8").library.setProcessCount(2, 1);
    admin.runningPod("trainer", 0);
    // Only the checkpoint shows an init container.
    rig.kubelet.seed(
        new PodId("team", "starter", "uid-starter"),
        List.of(ContainerRequest.init("prepare", NPU, 1), ContainerRequest.plain("main")),
        Map.of("prepare", Allocation.ofEnv(ids(1), Map.of())));
    rig.library.raise(0, RESTART_WHEN_IDLE);
    rig.library.raise(3, RESTART);
    rig.start(ON);

    awaitNext(3, "chip 0: the kubelet lists it in a pod");
    assertThat(rig.kubelet.awaitList(NPU, any -> true).unhealthyIds()).isEqualTo(ids(3));
    assertThat(rig.kubelet.lists(NPU)).allMatch(list -> list.unhealthyIds().equals(ids(3)));
    rig.kubelet.release("team/trainer");
    awaitNext(3, "chip 1: the kubelet's checkpoint");
    rig.kubelet.release("team/starter");
    awaitNext(3, "chip 2: the driver shows a process");
    assertThat(rig.kubelet.lists(NPU)).allMatch(list -> list.healthyIds().containsAll(ids(1, 2)));
    assertThat(rig.library.resets()).isEmpty();
    rig.library.setProcessCount(2, 0);

    assertThat(awaitResets(1))
        .containsExactly(new SimulatedReset(0, true, List.of(0, 1, 2, 3), false));
    rig.awaitUnhealthy();
    assertThat(rig.kubelet.lists(NPU))
        .allMatch(list -> list.healthyIds().containsAll(ids(4, 5, 6, 7)));
  }

  @Test
  @SideBySide
  void anAllocateCancelsAResetThatHasNotBegun() throws Exception {
    rig.serve910(ON);
    rig.library.raise(3, RESTART);
    rig.awaitUnhealthy(0, 1, 2, 3);
    // Without a fresh list of processes the reset cannot begin, however slow this test is.
    rig.library.hang(PROCESSES, 1);

    assertThat(rig.kubelet.allocate(NPU, ids(0)).deviceIds()).isEqualTo(ids(0));
    rig.library.release(PROCESSES, 1);

    rig.awaitUnhealthy(3);
    awaitNext(3, "chip 0: it was given to a pod a moment ago");
    assertThat(rig.library.resets()).isEmpty();
  }

  @Test
  @SideBySide
  void anA3ChipThatRefusesAResetIsResetThroughTheBmc() throws Exception {
    rig.node("A3-16").library.fail(SimulatedLibrary.IN_BAND_RESET, ALL_CHIPS, -8005);
    rig.library.raise(3, RESTART);
    rig.start(ON);

    assertThat(awaitResets(1))
        .containsExactly(new SimulatedReset(3, false, List.of(2, 3, 10, 11), false));
    rig.kubelet.awaitAllocatable(NPU, 16);
  }

  @Test
  @SideBySide
  void givesUpAfterThreeAttemptsWhateverRestartsComeBetweenUntilARelease() throws Exception {
    rig.node("910-8").library.surviveResets(3, RESTART);
    rig.library.raise(3, RESTART);
    PluginProcess first = rig.start(ON);
    awaitResets(1);
    admin.kill(first);
    PluginProcess second = rig.start(ON);

    awaitResets(2);
    awaitResets(3);
    Status.Chip chip = admin.awaitChip(3, it -> it.reset().equals("given-up"));
    assertThat(chip.next()).contains("resets have not cured it", "npukit release 3");
    rig.awaitUnhealthy(3);
    admin.kill(second);
    rig.start(ON);
    admin.awaitChip(3, it -> it.reset().equals("given-up"));
    assertThat(rig.library.resets()).hasSize(3);

    admin.npukit("release", "3");
    awaitResets(4);
  }

  @Test
  @SideBySide
  void aRestartInMidResetKeepsTheGroupOutAndDoesNotResetItAgain() throws Exception {
    rig.node("910-8").library.neverBoot(ALL_CHIPS);
    rig.library.raise(3, RESTART);
    PluginProcess first = rig.start(ON);
    awaitResets(1);
    assertThat(admin.attempt("pause").err()).contains("Chips are being reset");
    admin.kill(first);

    rig.start(ON);
    assertThat(rig.kubelet.awaitList(NPU, any -> true).healthyIds()).isEqualTo(ids(4, 5, 6, 7));
    rig.library.setBootTime(ALL_CHIPS, Duration.ZERO);

    rig.kubelet.awaitAllocatable(NPU, 8);
    assertThat(rig.library.resets()).hasSize(1);
  }

  private List<SimulatedReset> awaitResets(int count) {
    return Admin.eventually(rig.library::resets, resets -> resets.size() >= count);
  }

  private void awaitNext(int id, String text) {
    admin.awaitChip(id, chip -> chip.next().contains(text));
  }

  /** Reads ranges such as {@code 2-3 10-11}. */
  private static List<Integer> chips(String ranges) {
    return List.of(ranges.split(" ")).stream()
        .map(range -> range.split("-"))
        .flatMapToInt(
            ends ->
                IntStream.rangeClosed(
                    Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
        .boxed()
        .toList();
  }
}
