package io.npukit.e2e.plugin;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.testkit.kubelet.AdmissionException;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.DeviceList;
import io.npukit.testkit.kubelet.Registration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected values restate what the vendor's plugin v3.0.0 answered on the same machines. */
class VendorAnswersIT {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({"910-8, Ascend910, 0 1 2 3 4 5 6 7, 3", "310P-sparse-4, Ascend310P, 0 2 3 5, 5"})
  void withoutTheRuntimeAContainerGetsTheVariablesAndTheNodes(
      String machine, String type, String chips, int first) throws Exception {
    String resource = "huawei.com/" + type;
    rig.node(machine).start("-useAscendDocker=true", "-logLevel=0");

    DeviceList list = rig.kubelet.awaitList(resource, any -> true);
    Registration registration = rig.kubelet.registrations().get(0);
    Allocation answer = rig.kubelet.allocate(resource, List.of(type + "-" + first, type + "-0"));

    assertThat(List.of(registration.version(), registration.endpoint(), registration.authority()))
        .containsExactly("v1beta1", type + ".sock", "localhost");
    assertThat(list.devices())
        .isEqualTo(
            Stream.of(chips.split(" "))
                .map(id -> new DeviceList.Entry(type + "-" + id, "Healthy", List.of()))
                .toList());
    assertThat(answer)
        .isEqualTo(
            answer(
                answer,
                first + ",0",
                "davinci_manager",
                "hisi_hdc",
                "devmm_svm",
                "davinci" + first,
                "davinci0"));
    assertThatThrownBy(() -> rig.kubelet.allocate(resource, List.of(type + "-9")))
        .hasMessage("plugin doesn't have device " + type + "-9")
        .extracting(e -> ((AdmissionException) e).grpcCode())
        .isEqualTo(Optional.of("UNKNOWN"));
  }

  @ParameterizedTest
  @CsvSource({
    "True, -useAscendDocker=true, 0",
    "'', -deviceInjection=runtime, 0",
    "True, -userAscendDocker=false, 5",
    "true, -useAscendDocker=true, 5"
  })
  void theRuntimeIsUsedOnlyWhenAskedForOrAllowedAndPresent(String variable, String flag, int nodes)
      throws Exception {
    rig.environment.put("ASCEND_DOCKER_RUNTIME", variable);
    rig.serve910(flag);

    Allocation answer = rig.kubelet.allocate(NPU, ids(3, 0));

    assertThat(answer.env()).isEqualTo(answer(answer, "3,0").env());
    assertThat(answer.deviceNodes()).hasSize(nodes);
    assertThat(answer.cdiDevices()).isEmpty();
  }

  @Test
  void cdiNamesTheChipsAndItsSpecIsRewrittenAtEveryStart() throws Exception {
    rig.node("910-8");
    Path spec = Files.createDirectories(rig.root.resolve("var/run/cdi")).resolve("npukit.json");
    Files.writeString(spec, "stale");
    rig.start("-deviceInjection=cdi");
    rig.kubelet.awaitAllocatable(NPU, 8);

    assertThat(spec)
        .content()
        .contains(
            "npukit.io/npu",
            "/dev/davinci7",
            "/dev/davinci_manager",
            "/usr/local/Ascend/driver/lib64")
        .doesNotContain(rig.root.toString());
    Allocation answer = rig.kubelet.allocate(NPU, ids(3, 0));
    assertThat(answer.cdiDevices()).containsExactly("npukit.io/npu=3", "npukit.io/npu=0");
    assertThat(answer.annotations().values()).containsExactly("npukit.io/npu=3,npukit.io/npu=0");
    assertThat(answer.env()).containsEntry("ASCEND_VISIBLE_DEVICES", "");
    assertThat(answer.deviceNodes()).isEmpty();
  }

  private static Allocation answer(Allocation to, String visible, String... nodes) {
    return new Allocation(
        to.deviceIds(),
        Map.of("ASCEND_VISIBLE_DEVICES", visible, "ASCEND_RUNTIME_OPTIONS", ""),
        Stream.of(nodes)
            .map(name -> new Allocation.DeviceNode("/dev/" + name, "/dev/" + name, "rw"))
            .toList(),
        List.of(),
        Map.of(),
        List.of());
  }
}
