package io.npukit.e2e.volcano;

import static io.npukit.e2e.volcano.Admin.text;
import static io.npukit.e2e.volcano.Waits.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the packaged plugin publishes on each product, to an API server that keeps taints. */
class DraSlicesIT {
  @AutoClose private static ControlPlane plane;
  private static Admin admin;

  @RegisterExtension final Rig rig = new Rig();

  @BeforeAll
  static void startApiServer() throws Exception {
    plane = ControlPlane.startApiServerAloneWith("--feature-gates=DRADeviceTaints=true");
    admin = new Admin(plane);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          910-8         | Ascend910   | 32Gi    | 0 0 0 0 1 1 1 1
          300T-2        | Ascend910   | 32Gi    | 0 1
          A2-8          | Ascend910B  | 64Gi    | 0 0 0 0 0 0 0 0
          A2-16         | Ascend910B  | 64Gi    | 0 0 0 0 0 0 0 0 1 1 1 1 1 1 1 1
          A2-PCIe-8     | Ascend910B  | 32Gi    | 0 1 2 3 4 5 6 7
          A3-16         | Ascend910A3 | 64Gi    | 0 0 1 1 2 2 3 3 4 4 5 5 6 6 7 7
          300I-16       | Ascend310   | 7759Mi  | 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
          310B-1        | Ascend310B  | 15609Mi | 0
          200I-SoC-1    | Ascend310P  | 21527Mi | 0
          300I-Duo-8    | Ascend310P  | 21527Mi | 0 0 1 1 2 2 3 3
          310P-sparse-4 | Ascend310P  | 21527Mi | 0 1 2 3
          310P-mixed-4  | Ascend310P  | 21527Mi | 0 1 2 3
          """)
  void theApiServerTakesEveryProductsChipsAndTheTaintOfAFaultyOne(
      String machine, String type, String memory, String groups) throws Exception {
    rig.node(machine);
    DraObjects api = launch(machine.toLowerCase(Locale.ROOT));
    api.awaitOffered(rig.library.machine().physicalIds().stream().mapToInt(id -> id).toArray());

    List<JsonObject> devices = List.copyOf(api.devices().values());
    assertThat(devices.stream().map(it -> attributes(it).get("hccsGroup")).collect(joining(" ")))
        .isEqualTo(groups);
    assertThat(text(devices.get(0), "capacity", "memory", "value")).isEqualTo(memory);
    assertThat(devices)
        .map(DraSlicesIT::attributes)
        .allSatisfy(
            it ->
                assertThat(it)
                    .containsEntry("deviceType", type)
                    .containsEntry("wholeNode", "true")
                    .containsKey(machine.startsWith("A3") ? "module" : "card"));

    rig.library.raise(0, Rig.SEPARATE);
    eventually(() -> assertThat(tainted(api)).contains("npu-0"));
    assertThat(api.devices()).hasSameSizeAs(devices);
    rig.library.recover(0, Rig.SEPARATE);
    eventually(() -> assertThat(tainted(api)).isEmpty());
  }

  @Test
  void aChipAndAVnpuHaveEveryAttributeThatTheManualLists() throws Exception {
    rig.node("A2-8").library.createVnpu(1, 116, "vir05_1c_16g");
    rig.library.placeVnpuFiles(rig.root.resolve("dev"));
    rig.library.setLinkUp(2, false);
    linkUnderItsRoot("0000:c1:00.0", "devices/pci0000:c0/0000:c0:00.0");

    DraObjects api = launch("attributes");

    eventually(() -> assertThat(api.devices()).containsKey("npu-1-vnpu-116"));
    eventually(
        () ->
            assertThat(attributes(api.devices().get("npu-2")))
                .containsEntry("networkHealthy", "false"));
    Map<String, JsonObject> devices = api.devices();
    assertThat(devices).hasSize(8).doesNotContainKey("npu-1");
    assertThat(attributes(devices.get("npu-0")))
        .containsKey("card")
        .containsAllEntriesOf(
            Map.of(
                "type", "chip",
                "product", "Atlas A2 server",
                "chipName", "910B3",
                "physicId", "0",
                "numaNode", "6",
                "resource.kubernetes.io/pcieRoot", "pci0000:c0",
                "networkHealthy", "true",
                "wholeNode", "false",
                "driverVersion", "24.1.0.3"));
    assertThat(text(devices.get("npu-0"), "capacity", "aiCores", "value")).isEqualTo("20");
    JsonObject vnpu = devices.get("npu-1-vnpu-116");
    assertThat(attributes(vnpu))
        .containsAllEntriesOf(Map.of("type", "vnpu", "template", "vir05_1c_16g", "physicId", "1"))
        .doesNotContainKey("hccsGroup");
    assertThat(text(vnpu, "capacity", "aiCores", "value")).isEqualTo("5");
    assertThat(text(vnpu, "capacity", "memory", "value")).isEqualTo("16Gi");
  }

  private DraObjects launch(String node) throws IOException {
    admin.create("/api/v1/nodes", Map.of("metadata", Map.of("name", node)));
    rig.environment.put("NODE_NAME", node);
    rig.start("-dra", "-kubeConfig=" + plane.kubeconfig());
    return new DraObjects(admin, node);
  }

  /** Makes a device's entry the link that it is in a real sysfs. */
  private void linkUnderItsRoot(String address, String parent) throws IOException {
    Path entry = rig.root.resolve("sys/bus/pci/devices/" + address);
    Path folder = Files.createDirectories(rig.root.resolve("sys/" + parent));
    Files.move(entry, folder.resolve(address));
    Files.createSymbolicLink(entry, Path.of("../../..", parent, address));
  }

  private static List<String> tainted(DraObjects api) {
    return api.devices().values().stream()
        .filter(device -> device.has("taints"))
        .map(device -> text(device, "name"))
        .toList();
  }

  private static Map<String, String> attributes(JsonObject device) {
    Map<String, String> values = new TreeMap<>();
    device
        .getAsJsonObject("attributes")
        .asMap()
        .forEach(
            (name, typed) ->
                typed
                    .getAsJsonObject()
                    .asMap()
                    .values()
                    .forEach(it -> values.put(name, it.getAsString())));
    return values;
  }
}
