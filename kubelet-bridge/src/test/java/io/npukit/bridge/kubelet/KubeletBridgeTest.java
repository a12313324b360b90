package io.npukit.bridge.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.npukit.allocator.Policy;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.node.Injection;
import io.npukit.node.LiveNode;
import io.npukit.node.LocalArbiter;
import io.npukit.node.NodeSettings;
import io.npukit.node.Placer;
import io.npukit.node.RefusalException;
import io.npukit.node.Tally;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Token;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubeletBridgeTest {
  private static final String NPU = "huawei.com/Ascend910";
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir Path root;
  private final SimulatedDriver driver = SimulatedDriver.of("910-8");
  private NodeSettings settings = NodeSettings.defaults().with(NodeSettings.Option.SIMULATED, true);
  private StandInKubelet kubelet;
  private LiveNode node;
  private KubeletBridge bridge;

  @BeforeEach
  void startKubelet() throws IOException {
    kubelet = StandInKubelet.start(root);
  }

  @AfterEach
  void stop() {
    bridge.close();
    node.close();
    kubelet.close();
  }

  @Test
  void theFirstListAlreadyShowsAFaultyChip() {
    driver.raise(new PhysicalId(3), FaultCode.parse("80E18402"));
    start(Policy.compact(), false);

    kubelet.awaitAllocatable(NPU, 7);
    assertThat(kubelet.lists(NPU).get(0).unhealthyIds()).containsExactly("Ascend910-3");
  }

  @Test
  void aRehearsedGrantLeavesNoTrace() throws RefusalException {
    serve(false);
    Token token = new Token(new PhysicalId(0));

    new LocalArbiter(node, new Placer(Policy.compact(), true)).rehearse(token);
    node.rehearse(Grant.anonymous(Grant.namesakes(List.of(token))));

    assertThat(node.snapshot().occupancy().ledger().grants()).isEmpty();
    assertThat(node.snapshot().occupancy().held()).isEmpty();
    assertThat(node.tally().count(Tally.Event.GRANTED)).isZero();
  }

  @Test
  void podsOfEverySizeFillTheNodeWithoutCrossingRings() {
    serve(false);

    assertThat(admit("one", 1)).containsExactly("Ascend910-0");
    assertThat(admit("two", 2)).containsExactlyInAnyOrderElementsOf(ids(1, 2));
    assertThat(admit("four", 4)).containsExactlyInAnyOrderElementsOf(ids(4, 5, 6, 7));
    assertThat(admit("last", 1)).containsExactly("Ascend910-3");
  }

  @Test
  void theVendorPolicyBreaksTheWholeRingAsTheVendorDoes() {
    start(Policy.vendor(), false);
    kubelet.awaitAllocatable(NPU, 8);

    assertThat(kubelet.prefer(NPU, ids(1, 2, 3, 4, 5, 6, 7), List.of(), 2)).isEqualTo(ids(4, 5));
  }

  @Test
  void anAppContainerStaysInItsInitContainersRing() {
    serve(false);

    assertThat(kubelet.prefer(NPU, ids(0, 1, 2, 3, 4, 5, 6, 7), ids(6), 4))
        .isEqualTo(ids(4, 5, 6, 7));
    Map<String, Allocation> pod =
        kubelet.admit(
            "pod",
            List.of(ContainerRequest.init("check", NPU, 1), ContainerRequest.app("main", NPU, 4)));
    assertThat(pod.get("main").deviceIds()).containsAll(pod.get("check").deviceIds());
  }

  @Test
  void withNoLegalSetAPodGetsTheClosestByDefault() {
    serve(false);

    assertThat(kubelet.prefer(NPU, ids(0, 1, 4, 5), List.of(), 4)).isEqualTo(ids(0, 1, 4, 5));
    assertThat(kubelet.allocate(NPU, ids(0, 1, 4, 5)).env())
        .containsEntry("ASCEND_VISIBLE_DEVICES", "0,1,4,5");
  }

  @Test
  void rejectingFailsBothTheAdviceAndASetThatTheKubeletChoseItself() {
    serve(true);

    assertThatThrownBy(() -> kubelet.prefer(NPU, ids(0, 1, 4, 5), List.of(), 4))
        .hasMessageContainingAll("ring", "-illegalPlacement=reject");
    assertThatThrownBy(() -> kubelet.allocate(NPU, ids(3, 4)))
        .hasMessageContainingAll("[3, 4]", "-illegalPlacement=reject");
    assertThat(kubelet.allocate(NPU, ids(4, 5)).deviceNodes()).hasSize(5);
  }

  @Test
  void adviceThatCannotBeGivenIsEmptyBecauseAnErrorWouldFailThePod() {
    serve(true);

    assertThat(kubelet.prefer(NPU, List.of("Ascend910-0", "other"), List.of(), 2)).isEmpty();
    assertThat(kubelet.prefer(NPU, ids(0, 1), List.of(), 0)).isEmpty();
  }

  @Test
  void aFaultyChipIsRefusedAndItsNeighbourIsNot() {
    serve(false);
    driver.raise(new PhysicalId(3), FaultCode.parse("80E18402"));

    assertThatThrownBy(() -> kubelet.allocate(NPU, ids(2, 3)))
        .hasMessageContainingAll("Ascend910-3", "80E18402");
    assertThat(kubelet.allocate(NPU, ids(2)).env()).containsEntry("ASCEND_VISIBLE_DEVICES", "2");
  }

  @Test
  void badRequestsAreRefusedByName() {
    settings = settings.withExcluded(Set.of(new PhysicalId(7)));
    start(Policy.compact(), false);
    kubelet.awaitAllocatable(NPU, 7);

    assertThatThrownBy(() -> kubelet.allocate(NPU, ids(7)))
        .hasMessage("plugin doesn't have device Ascend910-7");
    assertThatThrownBy(() -> kubelet.allocate(NPU, List.of("x".repeat(5000))))
        .hasMessage("plugin doesn't have device " + "x".repeat(50) + "...");
    assertThatThrownBy(() -> kubelet.allocate(NPU, ids(1, 1))).hasMessageContaining("twice");
    assertThatThrownBy(() -> kubelet.allocate(NPU, ids())).hasMessageContaining("no device");
  }

  @Test
  void registrationWaitsForTheCdiSpecAndAllocateRestoresADeletedOne() throws IOException {
    Path folder = Files.createDirectories(root.resolve("var/run")).resolve("cdi");
    Files.createFile(folder);
    settings = settings.withInjection(Injection.CDI);
    start(Policy.compact(), false);
    await().atMost(PATIENCE).until(() -> bridge.problem().orElse("").contains("CDI spec"));
    assertThat(kubelet.registrations()).isEmpty();

    Files.delete(folder);
    kubelet.awaitAllocatable(NPU, 8);
    Files.delete(folder.resolve("npukit.json"));
    kubelet.allocate(NPU, ids(0));

    assertThat(folder.resolve("npukit.json")).content().contains("/dev/davinci0");
  }

  @Test
  void anAbsoluteVarRunLinkDoesNotLeadOutOfTheHostRoot(@TempDir Path outside) throws IOException {
    Files.createSymbolicLink(root.resolve("var/run"), outside);
    settings = settings.withInjection(Injection.CDI);
    serve(false);

    assertThat(root.resolve("run/cdi/npukit.json")).exists();
    assertThat(outside).isEmptyDirectory();
  }

  @Test
  void whileAResetWaitsTheKubeletIsPromptedToDropAnEndedPod() {
    seed(NPU, "Ascend910-3");
    settings = settings.with(NodeSettings.Option.HOT_RESET, true);
    serve(false);
    driver.raise(new PhysicalId(3), FaultCode.parse("8C044E00"));
    await().atMost(PATIENCE).until(() -> node.snapshot().awaitsIdleness());
    assertThat(kubelet.lists(NPU)).hasSize(1);

    kubelet.finish("default/old");

    await().atMost(PATIENCE).until(() -> node.snapshot().occupancy().held().isEmpty());
    assertThat(kubelet.lists(NPU).get(1).devices()).isEqualTo(kubelet.lists(NPU).get(0).devices());
  }

  @ParameterizedTest
  @CsvSource({"huawei.com/Ascend910, Ascend910-0-1", "huawei.com/Ascend910-2c, Ascend910-2c-100-0"})
  void aChipHeldByAnotherKindOfIdIsKeptFromPodsUntilItsPodEnds(String resource, String id) {
    seed(resource, id);
    serve(false);

    assertThat(kubelet.prefer(NPU, ids(0, 4), List.of(), 1)).isEqualTo(ids(4));
    assertThatThrownBy(() -> kubelet.allocate(NPU, ids(0))).hasMessageContaining("in use");

    kubelet.finish("default/old");
    await().atMost(PATIENCE).until(() -> node.snapshot().occupancy().held().isEmpty());
    assertThat(kubelet.allocate(NPU, ids(0)).env()).containsEntry("ASCEND_VISIBLE_DEVICES", "0");
  }

  private void seed(String resource, String id) {
    kubelet.seed(
        new PodId("default", "old", "uid-of-old"),
        List.of(ContainerRequest.app("main", resource, 1)),
        Map.of("main", Allocation.ofEnv(List.of(id), Map.of())));
  }

  private void serve(boolean rejectIllegal) {
    start(Policy.compact(), rejectIllegal);
    kubelet.awaitAllocatable(NPU, 8);
  }

  private void start(Policy policy, boolean rejectIllegal) {
    node = LiveNode.start(settings.withHostRoot(root), () -> driver);
    bridge =
        KubeletBridge.start(
            node,
            new LocalArbiter(node, new Placer(policy, rejectIllegal)),
            new BridgeSettings(root, false));
  }

  private List<String> admit(String pod, int count) {
    return kubelet.admit(pod, NPU, count).deviceIds();
  }

  private static List<String> ids(int... chips) {
    return IntStream.of(chips).mapToObj(chip -> "Ascend910-" + chip).toList();
  }
}
