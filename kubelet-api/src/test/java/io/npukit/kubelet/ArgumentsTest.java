package io.npukit.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "widget",
        "Example.com/w",
        "a.com/",
        "a.com/b/c",
        "kubernetes.io/w",
        "x.kubernetes.io/w",
        "requests.a.com/w",
        "a.com/w\n"
      })
  void aNameThatTheKubeletWouldRefuseFailsAtOnce(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DevicePluginServer.builder(name, "w.sock", NodeFixture.ECHO))
        .withMessageContaining("not an extended resource name")
        .withMessageNotContaining("\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"huawei.com/Ascend910", "huawei.com/Ascend310P-4c.3cpu.ndvpp", "a/b"})
  void extendedResourceNamesPass(String name) {
    assertThat(DevicePluginServer.builder(name, "w.sock", NodeFixture.ECHO)).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "..",
        "../w.sock",
        "a/b",
        "w\n",
        "kubelet.sock",
        "kubelet_internal_checkpoint"
      })
  void aSocketNameStaysInTheFolderAndClearOfTheKubeletsFiles(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DevicePluginServer.builder("a.com/w", name, NodeFixture.ECHO))
        .withMessageContaining("cannot name a plugin's socket");
  }

  @Test
  void valuesCheckThemselves() {
    assertThatIllegalArgumentException().isThrownBy(() -> new Device(" ", true));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Device("a", true, OptionalInt.of(-1)));
    assertThatIllegalArgumentException().isThrownBy(() -> new DeviceNode("dev/a", "/dev/a", "rw"));
    assertThatIllegalArgumentException().isThrownBy(() -> new DeviceNode("/dev/a", "/dev/a", "rx"));
    assertThatIllegalArgumentException().isThrownBy(() -> new Mount("/a", "", true));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new PodResourcesClient(KubeletPaths.under(Path.of("host")), Duration.ZERO));
  }

  @Test
  void aBadVariableIsNamedWithoutItsValue() {
    for (Map<String, String> env :
        List.of(Map.of("TOKEN=secret", ""), Map.of("TOKEN", "secret\0"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> new ContainerGrant(env, List.of(), List.of(), Map.of(), List.of()))
          .withMessageContaining("TOKEN")
          .withMessageNotContaining("secret");
    }
  }
}
