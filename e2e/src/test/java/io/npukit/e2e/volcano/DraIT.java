package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.e2e.volcano.Admin.text;
import static io.npukit.e2e.volcano.DraObjects.DRIVER;
import static io.npukit.e2e.volcano.DraObjects.names;
import static io.npukit.e2e.volcano.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.e2e.metrics.Pages;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.AdmissionException;
import io.npukit.testkit.kubelet.DraAnswer;
import io.npukit.testkit.kubelet.DraClaim;
import io.npukit.testkit.kubelet.DraDevice;
import io.npukit.testkit.kubelet.DraHealth;
import io.npukit.testkit.kubelet.StandInDra;
import io.npukit.testkit.plugin.PluginProcess;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged plugin as a DRA driver, between the stand-in kubelet and a real control plane. */
class DraIT {
  private static final long RESTART = 0x80CB8001L;
  private static final long HARMLESS = 0x80E21007L;

  @RegisterExtension final VolcanoNode node = new VolcanoNode();
  private DraObjects api;

  @BeforeEach
  void grantRights() {
    node.account.grantDra();
    api = new DraObjects(node.admin(), node.name());
  }

  @Test
  void slicesNeedNoKubeletComeBackAfterAWipeOrAnEditAndAreOtherwiseLeftAlone() throws Exception {
    node.server910().kubelet().stop();
    node.launch("-dra");
    api.awaitOffered(0, 1, 2, 3, 4, 5, 6, 7);
    node.deviceInfo.awaitFree();
    JsonObject slice = api.slices().get(0);
    assertThat(DraObjects.objects(slice.getAsJsonObject("metadata"), "ownerReferences"))
        .extracting(owner -> text(owner, "uid"))
        .containsExactly(text(node.admin().get("/api/v1/nodes/" + node.name()), "metadata", "uid"));

    node.admin().delete(DraObjects.pathOf(slice));
    api.awaitOffered(0, 1, 2, 3, 4, 5, 6, 7);
    node.admin()
        .patch(
            DraObjects.pathOf(slice),
            Map.of("spec", Map.of("devices", List.of(Map.of("name", "npu-9")))));
    api.awaitOffered(0, 1, 2, 3, 4, 5, 6, 7);

    // This API server drops taints.
    node.driver().raise(3, SEPARATE);
    api.awaitOffered(0, 1, 2, 4, 5, 6, 7);
    List<AuditLog.Request> writes = sliceWrites();
    assertThat(writes)
        .extracting(it -> it.verb() + " " + it.name().replaceFirst(".*com-", ""))
        .containsExactly("create 0", "create 0", "update 0", "create 0-try", "update 0");

    node.kubelet().restart();
    restart("-dra");
    Rig.awaitProbe(node.plugin, "/readyz", 200, "8 chips, 7 healthy");
    // Only the next poll finds this fault, which changes the node and none of its devices.
    node.driver().raiseQuietly(0, HARMLESS, 0);
    node.plugin.awaitLine("Chip 0 is healthy, with", PATIENCE);
    assertThat(sliceWrites()).isEqualTo(writes);
    assertThat(node.kubelet().registrations()).isEmpty();

    int registrations = dra().registrations().size();
    node.plugin.signal(PluginProcess.Signal.HUP);
    dra().awaitRegistrations(registrations + 1);
  }

  @Test
  void aSharedClaimKeepsItsChipsThroughAKillARebootAndALostLedger() throws Exception {
    node.server910().launch("-dra");
    dra().awaitDriver(DRIVER);
    DraClaim shared = api.allocate("shared", 4, 5);
    DraClaim rival = api.allocate("rival", 5);
    List<DraDevice> given = dra().startPod(pod("a"), DRIVER, shared);
    dra().startPod(pod("b"), DRIVER, shared);
    dra().startPod(pod("monitor"), DRIVER, api.allocate("watch", true, 5, 6));
    assertThat(given)
        .contains(
            new DraDevice(List.of("npus"), node.name(), "npu-4", List.of("npukit.io/dra=npu-4")))
        .hasSize(2);
    assertRefused("c", rival, "Ascend910-5 is held by the claim " + pod("shared"));
    assertThat(cdiSpec())
        .content()
        .contains(
            "\"npu-4\"",
            "/dev/davinci4",
            "\"npu-6-admin\"",
            "/dev/davinci_manager",
            "ASCEND_VISIBLE_DEVICES=");

    node.driver().raise(4, SEPARATE);
    dra()
        .awaitHealth(
            DRIVER,
            all ->
                all.stream()
                    .filter(it -> it.health().equals("Unhealthy"))
                    .map(DraHealth::device)
                    .toList()
                    .equals(names(4)));

    kill();
    Files.delete(cdiSpec());
    Files.delete(cdiSpec().getParent());
    Files.delete(ledger());
    launchAndAwaitRegistration("-dra");
    assertThat(cdiSpec()).content().contains("\"npu-4\"", "\"npu-6-admin\"");
    assertThat(dra().prepare(DRIVER, shared).get(shared.uid())).isEqualTo(new DraAnswer(given, ""));
    assertRefused("c", rival, "is held by the claim");
    dra().startPod(pod("d"), DRIVER, api.allocate("watched", 6));
    dra().stopPod(pod("a"));
    new Pages(Rig.portOf(node.plugin))
        .eventually(
            page ->
                assertThat(Pages.holders(page))
                    .containsExactly(
                        "4 " + pod("b/main"), "5 " + pod("b/main"), "6 " + pod("d/main")));
    JsonObject status = JsonParser.parseString(npukit("status", "--json")).getAsJsonObject();
    assertThat(DraObjects.objects(status, "chips").get(5).get("pods").toString())
        .isEqualTo("[\"" + pod("b") + "\"]");
    assertThat(DraObjects.objects(status, "pods"))
        .extracting(it -> text(it, "name"))
        .contains(pod("b"), pod("d"));

    node.link.cut();
    assertThat(dra().prepare(DRIVER, shared).get(shared.uid()).devices()).isEqualTo(given);
    Stream.of("b", "d", "monitor").forEach(name -> dra().stopPod(pod(name)));
    node.link.mend();
    assertThat(dra().startPod(pod("c"), DRIVER, rival))
        .extracting(DraDevice::device)
        .isEqualTo(names(5));
    dra().stopPod(pod("c"));
    assertThat(ledger()).content().doesNotContain("claims");
  }

  @Test
  void noChipIsOfferedThroughBothApisAcrossTwoChangesOfMode() throws Exception {
    BoundPod old = node.server910().bind("old", 0, 1);
    old.runFromBefore(ids(7, 6), 0, 1);
    node.launch("-dra");
    api.awaitOffered(2, 3, 4, 5, 6, 7);
    dra().awaitDriver(DRIVER);
    assertRefused(
        "early", api.allocate("early", 0), "Ascend910-0 is held by a pod of the device plugin API");
    dra().startPod(pod("job"), DRIVER, api.allocate("job", 4, 5));
    assertThat(sliceWrites()).hasSize(1);
    old.remove();
    api.awaitOffered(0, 1, 2, 3, 4, 5, 6, 7);

    kill();
    // Only the kubelet's pod resources are left to tell of the claim.
    Files.delete(ledger());
    Files.delete(dra().checkpointFile());
    int registrations = dra().registrations().size();
    assertThat(node.start().healthyIds())
        .containsExactlyInAnyOrderElementsOf(ids(0, 1, 2, 3, 6, 7));
    node.deviceInfo.awaitFree(0, 1, 2, 3, 6, 7);
    api.awaitOffered();
    dra().awaitRegistrations(registrations + 1);
    assertRefused("late", api.allocate("late", 2), "runs without -dra");
    assertThat(node.bind("thief", 4).assertRefused()).contains("Ascend910-4", "ResourceClaim");

    Stream.of("job", "early", "late").forEach(name -> dra().stopPod(pod(name)));
    node.kubelet().awaitAllocatable(NPU, 8);
    dra().awaitGone(DRIVER);
    eventually(() -> assertThat(node.stateFolder().resolve("dra")).doesNotExist());
  }

  @Test
  void theSchedulerAvoidsARingWithTwoTakenAndAPauseLetsThePodEnd() throws Exception {
    node.server910().launch("-dra");
    node.admin()
        .createIfAbsent(
            DraObjects.API + "/deviceclasses",
            Map.of(
                "metadata",
                Map.of("name", DRIVER),
                "spec",
                Map.of(
                    "selectors",
                    List.of(
                        Map.of(
                            "cel", Map.of("expression", "device.driver == '" + DRIVER + "'"))))));
    node.edit("labels", Map.of("name", node.name()));
    node.admin()
        .patch(
            "/api/v1/nodes/" + node.name() + "/status",
            Map.of(
                "status", Map.of("capacity", Map.of("pods", 9), "allocatable", Map.of("pods", 9))));
    api.allocate("taken", 0, 1);
    DraClaim ring = api.claim("ring", 4, List.of(Map.of("matchAttribute", DRIVER + "/hccsGroup")));
    api.awaitOffered(0, 1, 2, 3, 4, 5, 6, 7);
    String scope = "/api/v1/namespaces/" + node.name();
    node.admin()
        .createIfAbsent(scope + "/serviceaccounts", Map.of("metadata", Map.of("name", "default")));
    node.admin()
        .create(
            scope + "/pods",
            Map.of(
                "metadata",
                Map.of("name", "job"),
                "spec",
                Map.of(
                    "nodeSelector", Map.of("name", node.name()),
                    "tolerations", List.of(Map.of("operator", "Exists")),
                    "resourceClaims", List.of(Map.of("name", "npus", "resourceClaimName", "ring")),
                    "containers",
                        List.of(Map.of("name", "main", "image", "example.invalid/train")))));

    eventually(
        () ->
            assertThat(api.allocated(ring)).containsExactlyInAnyOrderElementsOf(names(4, 5, 6, 7)));
    dra().awaitDriver(DRIVER);
    assertThat(dra().startPod(pod("job"), DRIVER, ring)).hasSize(4);

    int registrations = dra().registrations().size();
    npukit("pause");
    node.plugin.awaitLine("Paused: the driver is not loaded", PATIENCE);
    dra().awaitRegistrations(registrations + 1);
    eventually(() -> assertThat(api.slices()).isEmpty());
    dra().stopPod(pod("job"));
    dra().awaitGone(DRIVER);
  }

  @Test
  void aResetWaitsForTheClaimInItsRingAndTheRingComesBackAfterIt() throws Exception {
    node.server910().launch("-dra", "-hotReset=2");
    dra().awaitDriver(DRIVER);
    dra().startPod(pod("job"), DRIVER, api.allocate("job", 0));

    node.driver().raise(3, RESTART);
    eventually(() -> assertThat(npukit("status", "--json")).contains("the claim " + pod("job")));
    api.awaitOffered(0, 1, 2, 4, 5, 6, 7);
    assertThat(node.driver().resets()).isEmpty();

    dra().stopPod(pod("job"));
    eventually(() -> assertThat(node.driver().resets()).hasSize(1));
    api.awaitOffered(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void whileAnotherDraDriverHasOurNameNoModeOffersAChip() throws Exception {
    node.server910();
    Path folder = node.rig.root.resolve("var/lib/kubelet/plugins/" + DRIVER);
    try (ServerSocketChannel rival = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      rival.bind(UnixDomainSocketAddress.of(Files.createDirectories(folder).resolve("dra.sock")));
      node.launch();
      Rig.awaitProbe(node.plugin, "/readyz", 503, "dra.sock");
      assertThat(node.kubelet().registrations()).isEmpty();
    }

    node.kubelet().awaitAllocatable(NPU, 8);
  }

  @Test
  void aClaimsPodCanEndBesideAnotherPluginAndWithNeitherLedgerNorDriver() throws Exception {
    node.server910().launch("-dra");
    dra().awaitDriver(DRIVER);
    dra().startPod(pod("a"), DRIVER, api.allocate("a", 0));
    dra().startPod(pod("b"), DRIVER, api.allocate("b", 1));
    api.awaitOffered(0, 1, 2, 3, 4, 5, 6, 7);

    kill();
    Files.delete(ledger());
    node.driver().fail("dcmi_init", SimulatedLibrary.ALL_CHIPS, -8005);
    launchAndAwaitRegistration("-dra");
    dra().stopPod(pod("a"));

    kill();
    node.driver().restore("dcmi_init", SimulatedLibrary.ALL_CHIPS);
    try (ServerSocketChannel rival = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      rival.bind(
          UnixDomainSocketAddress.of(node.kubelet().devicePlugins().resolve("Ascend910.sock")));
      launchAndAwaitRegistration("-dra");
      assertRefused("c", api.allocate("c", 2), "the chips have not been read");
      api.awaitOffered();
      Stream.of("b", "c").forEach(name -> dra().stopPod(pod(name)));
    }

    api.awaitOffered(0, 1, 2, 3, 4, 5, 6, 7);
    Rig.awaitProbe(node.plugin, "/readyz", 200, "");
    assertThat(dra().startPod(pod("d"), DRIVER, api.allocate("d", 0, 1))).hasSize(2);
  }

  private StandInDra dra() {
    return node.kubelet().dra();
  }

  private String pod(String name) {
    return node.name() + "/" + name;
  }

  private Path cdiSpec() {
    return node.rig.root.resolve("var/run/cdi/npukit-dra.json");
  }

  private Path ledger() {
    return node.stateFolder().resolve("ledger.json");
  }

  private void assertRefused(String pod, DraClaim claim, String cause) {
    assertThatExceptionOfType(AdmissionException.class)
        .isThrownBy(() -> dra().startPod(pod(pod), DRIVER, claim))
        .withMessageContaining(cause);
  }

  private List<AuditLog.Request> sliceWrites() {
    return node.requests().stream()
        .filter(it -> it.isWrite() && it.resource().equals("resourceslices"))
        .toList();
  }

  private void kill() throws Exception {
    node.plugin.signal(PluginProcess.Signal.KILL);
    node.plugin.awaitExit(PATIENCE);
  }

  private void restart(String... flags) throws Exception {
    node.plugin.close();
    launchAndAwaitRegistration(flags);
  }

  private void launchAndAwaitRegistration(String... flags) throws Exception {
    int before = dra().registrations().size();
    node.launch(flags);
    dra().awaitRegistrations(before + 1);
    dra().awaitDriver(DRIVER);
  }

  private String npukit(String... words) throws Exception {
    List<String> command =
        new ArrayList<>(List.of(Path.of(Rig.LAUNCHER).resolveSibling("npukit").toString()));
    command.addAll(List.of(words));
    command.add("-stateDir=" + node.stateFolder());
    try (PluginProcess process = PluginProcess.start(command, Map.of())) {
      assertThat(process.awaitExit(PATIENCE)).as(process.output()).isZero();
      return process.output();
    }
  }
}
