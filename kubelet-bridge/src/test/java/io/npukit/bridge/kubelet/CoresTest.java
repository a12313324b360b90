package io.npukit.bridge.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.dcmi.Driver;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.node.Allocation;
import io.npukit.node.Arbiter;
import io.npukit.node.Injection;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSettings.Option;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import io.npukit.testkit.kubelet.Allocation.DeviceNode;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dynamic mode on eight chips of 20 cores, with an arbiter whose choice is fixed. */
class CoresTest {
  private static final String CORES = "huawei.com/npu-core";
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final PodId POD = new PodId("default", "job", "uid-of-job");
  private static final PodName NAME = new PodName("default", "job");
  private static final PhysicalId CHIP = new PhysicalId(2);

  @TempDir Path root;
  private final SimulatedDriver driver = SimulatedDriver.of("A2-8");
  private StandInKubelet kubelet;
  private LiveNode node;
  private KubeletBridge bridge;

  @BeforeEach
  void startKubelet() throws IOException {
    kubelet = StandInKubelet.start(root);
    Files.createDirectory(root.resolve("state"));
  }

  @AfterEach
  void stop() {
    bridge.close();
    node.close();
    kubelet.close();
  }

  @Test
  void coresAreTheOnlyResourceAndHaveTheHealthOfTheChipTheyStandFor() {
    serve(Injection.NODES);
    kubelet.ignorePreferences(ids(0, 5).toArray(String[]::new));
    admit(5);

    driver.raise(CHIP, FaultCode.parse("80E18402"));

    assertThat(kubelet.awaitAllocatable(CORES, 140).unhealthyIds())
        .hasSize(20)
        .containsAll(ids(0, 5));
    assertThat(kubelet.registrations()).hasSize(1);
  }

  @Test
  void aSliceIsPassedAsItsVnpu() {
    serve(Injection.NODES);

    var answer = admit(5);

    assertThat(answer.deviceNodes())
        .contains(new DeviceNode("/dev/davinci132", "/dev/vdavinci132", "rw"))
        .noneMatch(file -> file.hostPath().equals("/dev/davinci2"));
    assertThat(answer.env()).isEqualTo(environment("132", "VIRTUAL", "1", "0"));
  }

  @Test
  void wholeChipsAreCountedForTheFrameworks() {
    serve(Injection.RUNTIME);

    assertThat(admit(40).env()).isEqualTo(environment("2,3", "", "2", "0,1"));
  }

  @Test
  void theCdiSpecNamesANewVnpuByTheTimeOfTheAnswer() {
    serve(Injection.CDI);

    var answer = admit(5);

    assertThat(root.resolve("var/run/cdi/npukit.json")).content().contains("/dev/vdavinci132");
    assertThat(answer.cdiDevices()).containsExactly("npukit.io/npu=v132");
    assertThat(answer.env()).containsEntry("ASCEND_VISIBLE_DEVICES", "");
  }

  @Test
  void afterARebootItRegistersOnlyOnceThePodsVnpuIsBack() {
    serve(Injection.NODES);
    admit(5);
    bridge.close();
    node.close();
    SimulatedDriver rebooted = SimulatedDriver.of("A2-8");
    CountDownLatch mayCreate = new CountDownLatch(1);

    start(Injection.NODES, creatingAfter(mayCreate, rebooted));
    await()
        .atMost(PATIENCE)
        .until(() -> node.snapshot().surveyed() && node.snapshot().awaitsRestoring());
    await().during(Duration.ofSeconds(1)).until(() -> kubelet.registrations().size() == 1);
    mayCreate.countDown();

    kubelet.awaitRegistrations(2);
    assertThat(node.snapshot().chip(CHIP).orElseThrow().vnpus()).hasSize(1);
  }

  private void serve(Injection injection) {
    start(injection, driver);
    kubelet.awaitAllocatable(CORES, 160);
  }

  private void start(Injection injection, Driver source) {
    node =
        LiveNode.start(
            NodeSettings.defaults()
                .withHostRoot(root)
                .withStateDir(root.resolve("state"))
                .withInjection(injection)
                .with(Option.SIMULATED, true)
                .with(Option.FOLLOWS_PODS, true)
                .with(Option.DYNAMIC_VNPUS, true),
            () -> source);
    node.recordPods(
        List.of(new PodFacts(POD.uid(), NAME, PodFacts.Stage.WAITING, 1, Set.of(CHIP), Set.of())));
    bridge = KubeletBridge.start(node, new FixedArbiter(), new BridgeSettings(root, false));
  }

  private io.npukit.testkit.kubelet.Allocation admit(int cores) {
    return kubelet.admit(POD, List.of(ContainerRequest.app("main", CORES, cores))).get("main");
  }

  private static Driver creatingAfter(CountDownLatch latch, Driver driver) {
    return (Driver)
        Proxy.newProxyInstance(
            Driver.class.getClassLoader(),
            new Class<?>[] {Driver.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("createVnpu")) {
                latch.await();
              }
              return method.invoke(driver, arguments);
            });
  }

  private static List<String> ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(core -> "npu-core-" + core).toList();
  }

  private static Map<String, String> environment(
      String visible, String options, String count, String ranks) {
    return Map.of(
        "ASCEND_VISIBLE_DEVICES", visible,
        "ASCEND_RUNTIME_OPTIONS", options,
        "WORLD_SIZE", count,
        "LOCAL_WORLD_SIZE", count,
        "MS_WORKER_NUM", count,
        "MS_LOCAL_WORKER", count,
        "CM_WORKER_SIZE", count,
        "CM_LOCAL_WORKER", count,
        "LOCAL_RANK", ranks);
  }

  /** Gives a slice of chip 2 for 5 cores, and otherwise chips 2 and 3. */
  private final class FixedArbiter implements Arbiter {
    @Override
    public List<Token> prefer(Kubelet asking, Set<Token> offered, Set<Token> inherited, int size) {
      return List.of();
    }

    @Override
    public Allocation allocate(Kubelet asking, List<Token> tokens) throws RefusalException {
      List<PhysicalId> chips =
          tokens.size() == 5 ? List.of(CHIP) : List.of(CHIP, new PhysicalId(3));
      Grant grant =
          new Grant(
              Optional.of(new Owner(POD.uid(), "main")),
              Optional.of(NAME),
              Grant.share(Set.copyOf(tokens), Set.copyOf(chips)).orElseThrow());
      if (chips.size() == 1) {
        return new Allocation(chips, Optional.of(node.grantSlice(grant, "vir05_1c_16g").id()));
      }
      node.grant(grant);
      return Allocation.of(chips);
    }
  }
}
