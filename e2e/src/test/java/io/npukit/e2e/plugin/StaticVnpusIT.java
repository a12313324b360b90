package io.npukit.e2e.plugin;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.Registration;
import io.npukit.testkit.plugin.PluginProcess;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaticVnpusIT {
  private static final String FOUR_CORES = "huawei.com/Ascend910-4c";

  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({
    "300I-Duo-8, Ascend310P, vir01=1c vir02=2c vir02_1c=2c.1cpu vir04=4c vir04_3c=4c.3cpu"
        + " vir04_3c_ndvpp=4c.3cpu.ndvpp vir04_4c_dvpp=4c.4cpu.dvpp",
    "910-8, Ascend910, vir02=2c vir04=4c vir08=8c vir16=16c",
    "A2-8-910B2, Ascend910, vir06_1c_16g=6c.1cpu.16g vir12_3c_32g=12c.3cpu.32g",
    "A2-8, Ascend910, vir05_1c_16g=5c.1cpu.16g vir10_3c_32g=10c.3cpu.32g",
    "A2-8-910B4, Ascend910, vir05_1c_8g=5c.1cpu.8g vir10_3c_16g=10c.3cpu.16g"
        + " vir10_3c_16g_nm=10c.3cpu.16g.ndvpp vir10_4c_16g_m=10c.4cpu.16g.dvpp",
    "A3-8, Ascend910, vir05_1c_16g=5c.1cpu.16g vir10_3c_32g=10c.3cpu.32g"
  })
  void eachTemplateIsOfferedUnderItsVendorNameInPlaceOfItsChip(
      String machine, String type, String templates) throws Exception {
    List<String[]> pairs = Stream.of(templates.split(" ")).map(pair -> pair.split("=")).toList();
    rig.node(machine);
    assertThat(pairs).map(pair -> pair[0]).hasSameElementsAs(rig.library.machine().templates(0));
    for (int chip = 0; chip < pairs.size(); chip++) {
      rig.library.createVnpu(chip, 100 + 16 * chip, pairs.get(chip)[0]);
    }
    rig.start();

    rig.kubelet.awaitAllocatable("huawei.com/" + type, 8 - pairs.size());
    for (int chip = 0; chip < pairs.size(); chip++) {
      String name = type + "-" + pairs.get(chip)[1];
      int id = 100 + 16 * chip;
      assertThat(rig.kubelet.awaitAllocatable("huawei.com/" + name, 1).ids())
          .containsExactly(name + "-" + id + "-" + chip);
      assertThat(rig.kubelet.devicePlugins().resolve(name + ".sock")).exists();
      Allocation answer = rig.kubelet.admit("pod-" + chip, "huawei.com/" + name, 1);
      assertThat(answer.env())
          .isEqualTo(
              Map.of("ASCEND_VISIBLE_DEVICES", "" + id, "ASCEND_RUNTIME_OPTIONS", "VIRTUAL"));
      assertThat(answer.deviceNodes())
          .filteredOn(node -> node.containerPath().matches("/dev/davinci\\d+"))
          .containsExactly(
              new Allocation.DeviceNode("/dev/davinci" + id, "/dev/vdavinci" + id, "rw"));
    }
  }

  @Test
  void vnpusComeSickenAndGoWithoutARestart() throws Exception {
    rig.serve910("-deviceInjection=cdi");

    rig.library.createVnpu(0, 100, "vir04");
    rig.library.createVnpu(1, 116, "vir04");
    List<String> both = rig.kubelet.awaitAllocatable(FOUR_CORES, 2).ids();
    rig.kubelet.awaitAllocatable(NPU, 6);
    assertThatThrownBy(() -> rig.kubelet.allocate(FOUR_CORES, both))
        .hasMessageContaining("only one vNPU");
    assertThat(rig.kubelet.allocate(FOUR_CORES, List.of("Ascend910-4c-116-1")).cdiDevices())
        .containsExactly("npukit.io/npu=v116");
    assertThat(rig.root.resolve("var/run/cdi/npukit.json")).content().contains("/dev/vdavinci116");

    rig.library.raise(0, SEPARATE);
    assertThat(rig.kubelet.awaitAllocatable(FOUR_CORES, 1).unhealthyIds())
        .containsExactly("Ascend910-4c-100-0");
    assertThat(rig.kubelet.prefer(FOUR_CORES, both, List.of(), 1))
        .containsExactly("Ascend910-4c-116-1");
    assertThatThrownBy(() -> rig.kubelet.allocate(FOUR_CORES, List.of("Ascend910-4c-100-0")))
        .hasMessageContaining("80E18402");

    rig.library.forgetVnpus();
    rig.kubelet.awaitList(FOUR_CORES, list -> list.devices().isEmpty());
    rig.kubelet.awaitList(NPU, list -> list.devices().size() == 8);
    assertThat(rig.kubelet.registrations())
        .map(Registration::resourceName)
        .containsExactly(NPU, FOUR_CORES);
  }

  @Test
  void anUnknownTemplateIsLoggedOnceAndNeitherItNorItsChipIsOffered() throws Exception {
    rig.node("unknown-variant-8").library.createVnpu(0, 100, "vir07_1c_16g");
    PluginProcess plugin = rig.start();
    rig.kubelet.awaitAllocatable(NPU, 7);

    rig.library.raise(1, SEPARATE);
    rig.awaitUnhealthy(1);
    plugin.signal(PluginProcess.Signal.TERM);
    plugin.awaitExit(PATIENCE);

    assertThat(plugin.lines()).filteredOn(line -> line.contains("has no resource name")).hasSize(1);
    assertThat(rig.kubelet.registrations()).map(Registration::resourceName).containsExactly(NPU);
  }
}
