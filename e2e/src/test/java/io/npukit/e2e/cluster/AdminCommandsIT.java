package io.npukit.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.cli.Npukit;
import io.npukit.e2e.doctor.Launched;
import io.npukit.e2e.plugin.Rig;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.cluster.VendorRole;
import io.npukit.volcano.ChipFault;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.SuperPodSlot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code npukit status --cluster} and the doctor's check of rights, on a real API server. */
class AdminCommandsIT {
  /** The whole of what the vendor's v3.0 writes: no fault list, no slot and no label. */
  private static final String OLD_DIALECT =
      """
      {"DeviceInfo":{"DeviceList":{"huawei.com/Ascend910":"Ascend910-0",\
      "huawei.com/Ascend910-NetworkUnhealthy":"Ascend910-0",\
      "huawei.com/Ascend910-Unhealthy":"Ascend910-7"},"UpdateTime":1676500000},"CheckCode":""}""";

  @TempDir static Path folder;
  @AutoClose static ControlPlane plane;
  private static KubeClient admin;

  @BeforeAll
  static void startACluster() throws Exception {
    plane = ControlPlane.start();
    admin =
        KubeClient.connect(
            Credentials.ofAdmin(Optional.of(plane.kubeconfig()), Map.of()).orElseThrow());
    create("nodes", "node-1", Map.of(), Map.of());
    // Together these overflow the first page of a list.
    for (int node = 0; node < 260; node++) {
      publish("good-" + node, info(ChipSet.of(), List.of()), "");
    }
    publish("broken", "{\"DeviceInfo\":", "");
    publish("old", OLD_DIALECT, "");
    publish(
        "new",
        info(
            ChipSet.of(3, 5),
            List.of(
                fault(3, ChipFault.Kind.CARD, "80E18402", "SeparateNPU"),
                fault(3, ChipFault.Kind.NETWORK, "81078603", "\u001b[2J\nx"))),
        "Ascend910-5");
    plane.serviceAccountToken("default", "default"); // No pod is admitted without that account.
    pod("trainer", "new", "Ascend910-2,Ascend910-3");
    pod("bystander", "new", "Ascend910-4");
    pod("elsewhere", "good-1", "Ascend910-3");
    pod("legacy", "old", "Ascend910-7");
    claimingPod("claimant", "old", "npu-0");
    pod("done", "new", "Ascend910-3");
    admin.mergePatch(
        "/api/v1/namespaces/default/pods/done/status",
        json(Map.of("status", Map.of("phase", "Succeeded"))));
  }

  @AfterAll
  static void disconnect() {
    admin.close();
  }

  @Test
  void statusListsTheFaultyChipsOfBothDialectsAndNamesTheUnreadableNode() throws Exception {
    Path home = folder.resolve("home");
    Files.writeString(
        Files.createDirectories(home.resolve(".kube")).resolve("config"),
        plane.kubectl("config", "view", "--flatten", "--minify"));

    Launched result = Launched.npukit(Map.of("HOME", home.toString()), "status", "--cluster");

    assertThat(result.out().replaceAll(" {2,}", " | "))
        .as(result.err())
        .startsWith(
            """
        NODE | CHIP | STATE | FAULTS | PODS
        new | Ascend910-3 | unhealthy | 80E18402 (SeparateNPU), network 81078603 (?[2J?x) | default/trainer
        new | Ascend910-5 | unhealthy, separated | - | -
        old | Ascend910-0 | healthy, network down | - | default/claimant
        old | Ascend910-7 | unhealthy | - | default/legacy

        Faulty chips: 4, on 2 of the 263 nodes that publish their chips.
        Not read: node broken:\
        """);
    assertThat(result.status()).isOne();
  }

  @Test
  void statusKeepsItsJsonShapeAndFindsThePodsOfManyFaultyNodes() throws Exception {
    List<String> many = IntStream.range(0, 9).mapToObj(node -> "many-" + node).toList();
    for (String node : many) {
      publish(node, OLD_DIALECT, "");
    }
    Launched result =
        Launched.npukit(
            Map.of("KUBECONFIG", plane.kubeconfig().toString()), "status", "--cluster", "--json");
    plane.kubectl(
        Stream.concat(
                Stream.of("delete", "configmaps", "--wait=false", "-n", "kube-system"),
                many.stream().map(DeviceInfoConfigMap::name))
            .toArray(String[]::new));

    assertThat(result.out())
        .startsWith("{\"version\":1,\"nodes\":272,\"chips\":[")
        .contains(
            """
        {"node":"old","id":7,"name":"Ascend910-7","healthy":false,"networkHealthy":true,\
        "separated":false,"resetting":false,"faults":[],"pods":["default/legacy"],\
        "updateTime":1676500000}],"podsKnown":true,"problems":[{"node":"broken","message":\
        """,
            "{\"kind\":\"network\",\"code\":\"81078603\",\"level\":\"\\u001b[2J\\nx\"}],\"pods\":[\"default/trainer\"]");
  }

  @Test
  void statusSaysWhichRightItLacksAndShowsWhatItCan() throws Exception {
    String config = kubeConfig(plane.serviceAccountToken("default", "viewer"));
    Launched nothing = inProcess("status", "--cluster", "-kubeConfig", config);
    assertThat(nothing.status()).isOne();
    assertThat(nothing.err()).contains("lack the right to list configmaps in kube-system");

    plane.kubectl(
        "create", "role", "viewer", "-n", "kube-system", "--verb=list", "--resource=configmaps");
    plane.kubectl(
        "create",
        "rolebinding",
        "viewer",
        "-n",
        "kube-system",
        "--role=viewer",
        "--serviceaccount=default:viewer");
    await()
        .atMost(Rig.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () ->
                assertThat(inProcess("status", "--cluster", "-kubeConfig", config).out())
                    .contains(
                        "Ascend910-7", "unknown", "lack the right to list pods in all namespaces"));
  }

  @Test
  void theDoctorTellsTheRightsThatAreNeededFromThoseThatWouldHelp() throws Exception {
    assertThat(rights("node-1", plane.serviceAccountToken("default", "nobody"), false))
        .contains(
            "problem The plugin may not see the node's pods. Grant: list pods.",
            "Grant: patch nodes/status node-1.",
            "Grant: update configmaps mindx-dl-deviceinfo-node-1 in kube-system.");

    assertThat(rights("node-1", VendorRole.V3_0.grant(plane), true))
        .contains(
            "ok The credentials have the rights that this mode needs.",
            "stop polling the pods. Grant: watch pods.",
            "Grant: create events in kube-system.")
        .doesNotContain("problem", "warning");

    assertThat(rights("node-2", VendorRole.V7_3.grant(plane), false))
        .contains(
            "every right that the plugin can use", "problem The cluster has no Node named node-2.")
        .doesNotContain("Grant");
  }

  @Test
  void theDoctorNamesTheFurtherRightsOfADraDriver() throws Exception {
    assertThat(rights("node-1", plane.serviceAccountToken("default", "nobody"), false, "-dra=true"))
        .contains(
            "problem The plugin may not read ResourceClaims. Grant: get resourceclaims.",
            "Grant: list resourceslices, watch resourceslices, create resourceslices")
        .doesNotContain("which this cluster lacks");
  }

  private static String rights(String node, String token, boolean packaged) throws Exception {
    return rights(node, token, packaged, "-volcanoType=true");
  }

  private static String rights(String node, String token, boolean packaged, String mode)
      throws Exception {
    String[] words = {
      "doctor",
      "--json",
      "-hostRoot=" + folder,
      "-kubeConfig=" + kubeConfig(token),
      "--",
      "NODE_NAME=" + node + " device-plugin " + mode
    };
    Launched result = packaged ? Launched.npukit(Map.of(), words) : inProcess(words);
    assertThat(result.out() + result.err()).doesNotContain(token);
    return result.findings("api");
  }

  private static Launched inProcess(String... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StringWriter err = new StringWriter();
    int status =
        Npukit.commandLine(InputStream.nullInputStream(), out, false)
            .setErr(new PrintWriter(err))
            .execute(words);
    return new Launched(status, out.toString(UTF_8), err.toString());
  }

  private static String kubeConfig(String token) throws IOException {
    return plane.writeKubeconfig(folder, token).toString();
  }

  private static ChipFault fault(int chip, ChipFault.Kind kind, String code, String level) {
    return new ChipFault(chip, kind, level, List.of(new ChipFault.Code(code, 1, level)));
  }

  private static String info(ChipSet unhealthy, List<ChipFault> faults) {
    ChipLists lists =
        new ChipLists(
            new DeviceType("Ascend910"),
            ChipSet.of(0),
            unhealthy,
            ChipSet.of(),
            ChipSet.of(),
            faults);
    return new DeviceInfo(lists.toDeviceList(), 1, Optional.of(SuperPodSlot.UNKNOWN)).toJson();
  }

  private static void publish(String node, String info, String separated) throws IOException {
    create(
        "namespaces/kube-system/configmaps",
        DeviceInfoConfigMap.name(node),
        Map.of(),
        Map.of("data", Map.of("DeviceInfoCfg", info, "ManuallySeparateNPU", separated)));
  }

  private static void pod(String name, String node, String chips) throws IOException {
    create(
        "namespaces/default/pods",
        name,
        Map.of("huawei.com/AscendReal", chips),
        Map.of(
            "spec",
            Map.of(
                "nodeName", node, "containers", List.of(Map.of("name", "main", "image", "none")))));
  }

  private static void claimingPod(String name, String node, String device) {
    plane.apply(
        """
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: %1$s}
        spec: {devices: {requests: [{name: npus, exactly: {deviceClassName: npu.huawei.com}}]}}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: %1$s}
        spec:
          nodeName: %2$s
          resourceClaims: [{name: npus, resourceClaimName: %1$s}]
          containers: [{name: main, image: none}]
        """
            .formatted(name, node));
    String uid = plane.kubectl("get", "pod", name, "-o=jsonpath={.metadata.uid}");
    String status =
        """
        status:
          reservedFor: [{resource: pods, name: %s, uid: %s}]
          allocation:
            devices: {results: [{request: npus, driver: npu.huawei.com, pool: %s, device: %s}]}
        """
            .formatted(name, uid, node, device);
    plane.kubectl(
        "patch", "resourceclaim", name, "--subresource=status", "--type=merge", "-p", status);
  }

  private static void create(
      String collection, String name, Map<String, String> annotations, Map<String, Object> fields)
      throws IOException {
    JsonObject object = json(fields);
    object.add("metadata", json(Map.of("name", name, "annotations", annotations)));
    admin.create("/api/v1/" + collection, object);
  }

  private static JsonObject json(Map<String, Object> fields) {
    return new Gson().toJsonTree(fields).getAsJsonObject();
  }
}
