package io.npukit.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.cluster.CommandResult;
import io.npukit.testkit.cluster.QemuNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The packaged plugin under a real kubelet and containerd. One boot serves all the tests. */
@Tag("guest")
class RealNodeIT {
  @RegisterExtension static final TestCluster CLUSTER = new TestCluster(QemuNode::boot);

  private static final GuestDriver DRIVER = new GuestDriver(CLUSTER);
  private static final GuestPlugin PLUGIN = new GuestPlugin(CLUSTER, DRIVER);

  @BeforeAll
  static void install() throws IOException {
    DRIVER.install();
    PLUGIN.install();
  }

  @AfterEach
  void freeTheChipsAndCheckTheUseOfTheDriver() {
    CLUSTER.plane().kubectl("delete", "pods", "--all");
    assertThat(DRIVER.violations()).isEmpty();
  }

  @Test
  void theGuestTakesFilesAndReportsHowItsScriptsEnd(@TempDir Path folder) throws IOException {
    CLUSTER.node().copyIn(Files.writeString(folder.resolve("file"), "out\n"), "/opt/it's $a/file");

    assertThat(CLUSTER.node().run("cat '/opt/it'\\''s $a/file'; echo error >&2; exit 3"))
        .isEqualTo(new CommandResult(3, "out\nerror\n"));
  }

  @Test
  void loadsTheDriverAndOffersEightChipsOnASocketForRootAlone() {
    PLUGIN.ensureRunning("nodes");

    assertThat(PLUGIN.chips("capacity")).isEqualTo("8");
    assertThat(CLUSTER.inGuest("cat /proc/" + PLUGIN.processId() + "/maps"))
        .contains(GuestDriver.LIBRARY_FOLDER + "/libdcmi.so");
    assertThat(
            CLUSTER.inGuest("stat -c '%F %a %u:%g' /var/lib/kubelet/device-plugins/Ascend910.sock"))
        .isEqualTo("socket 600 0:0");
  }

  @Test
  void aPodThatAsksForNoChipsSeesNone() {
    PLUGIN.ensureRunning("nodes");

    assertThat(Pod.start(CLUSTER, "plain", 0).main().devices()).isEmpty();
  }

  @Test
  void fourChipsComeFromOneRingAsDeviceNodes() {
    PLUGIN.ensureRunning("nodes");

    Container job = startFourChipsBesideOne("nodes");

    assertThat(job.visibleChips()).hasSize(4);
    assertThat(job.devices())
        .containsExactlyInAnyOrderElementsOf(
            GuestDriver.nodesFor(job.visibleChips().stream().mapToInt(Integer::intValue)));
    assertThat(job.mounts()).noneMatch(mount -> mount.contains(GuestDriver.LIBRARIES));
  }

  @Test
  void fourChipsComeFromOneRingThroughCdiWithTheDriverReadOnly() {
    PLUGIN.ensureRunning("cdi");

    Container job = startFourChipsBesideOne("cdi");

    assertThat(job.mounts())
        .filteredOn(mount -> mount.contains(" " + GuestDriver.LIBRARIES + " "))
        .singleElement()
        .asString()
        .contains(" ro,");
  }

  @Test
  @Tag("slow")
  void sigtermEndsThePluginCleanlyAndItsPodsRunOn() {
    PLUGIN.ensureRunning("nodes");
    Pod survivor = Pod.start(CLUSTER, "survivor", 4);
    String container = survivor.field(".status.containerStatuses[0].containerID");

    assertThat(PLUGIN.terminate()).isZero();
    PLUGIN.ensureRunning("nodes");

    Pod newcomer = Pod.start(CLUSTER, "newcomer", 4);
    survivor.main().awaitHeartbeat();
    assertThat(survivor.field(".status.phase")).isEqualTo("Running");
    assertThat(survivor.field(".status.containerStatuses[0].containerID")).isEqualTo(container);
    assertThat(newcomer.main().visibleChips())
        .hasSize(4)
        .doesNotContainAnyElementsOf(survivor.main().visibleChips());
  }

  @Test
  void aFaultWithdrawsOneChipUntilItRecovers() {
    PLUGIN.ensureRunning("nodes");

    DRIVER.raiseFault(3);
    try {
      PLUGIN.awaitAllocatable(7);
      assertThat(PLUGIN.chips("capacity")).isEqualTo("8");
      assertThat(Pod.start(CLUSTER, "around-the-fault", 4).main().devices())
          .containsExactlyInAnyOrderElementsOf(GuestDriver.nodesFor(IntStream.range(4, 8)));
    } finally {
      DRIVER.endFault(3);
    }
    PLUGIN.awaitAllocatable(8);
  }

  @Test
  @Tag("slow")
  void aNewPodRunsAfterAKubeletRestart() {
    PLUGIN.ensureRunning("nodes");

    CLUSTER.node().restartKubelet();
    PLUGIN.awaitNewKubelet();

    assertThat(Pod.start(CLUSTER, "after-restart", 8).main().devices())
        .containsExactlyInAnyOrderElementsOf(GuestDriver.nodesFor(IntStream.range(0, 8)));
  }

  @Nested
  class ChipLife extends ChipLifeNodeTests {
    ChipLife() {
      super(CLUSTER, PLUGIN);
    }
  }

  @Nested
  class InAPod extends DaemonSetNodeTests {
    InAPod() {
      super(CLUSTER, PLUGIN);
    }
  }

  @Nested
  @Tag("slow")
  class WithVolcano extends VolcanoNodeTests {
    WithVolcano() {
      super(CLUSTER, PLUGIN);
    }
  }

  @Nested
  @Tag("slow")
  class Restarts extends RestartNodeTests {
    Restarts() {
      super(CLUSTER, PLUGIN);
    }
  }

  @Nested
  @Tag("slow")
  @NeedsDra
  class WithDra extends DraNodeTests {
    WithDra() {
      super(CLUSTER, PLUGIN);
    }
  }

  /** The one chip leaves only one legal choice among the 35 sets of four. */
  private static Container startFourChipsBesideOne(String mode) {
    List<String> single = Pod.start(CLUSTER, "one-by-" + mode, 1).main().devices();
    int taken =
        IntStream.range(0, 8)
            .filter(chip -> single.containsAll(GuestDriver.nodesFor(IntStream.of(chip))))
            .findFirst()
            .orElseThrow(() -> new AssertionError("The 1-chip pod sees only " + single));
    assertThat(single)
        .containsExactlyInAnyOrderElementsOf(GuestDriver.nodesFor(IntStream.of(taken)));

    Container job = Pod.start(CLUSTER, "four-by-" + mode, 4).main();
    IntStream otherRing = taken < 4 ? IntStream.range(4, 8) : IntStream.range(0, 4);
    assertThat(job.devices()).containsExactlyInAnyOrderElementsOf(GuestDriver.nodesFor(otherRing));
    return job;
  }
}
