package io.npukit.e2e.plugin;

import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.plugin.PluginProcess;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The flags that can be refused only once the hardware is known. */
class UnsuitableFlagsIT {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({"910-8, Atlas 800 training server", "300I-Duo-8, Atlas 300I Duo"})
  void dynamicVnpusNeedA2OrSingle310PChips(String machine, String product) throws Exception {
    try (ServerSocket silentApi = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      rig.node(machine)
          .importKubeConfig(
              URI.create("https://127.0.0.1:" + silentApi.getLocalPort()), Optional.empty(), "t");
      rig.environment.put("NODE_NAME", "node");

      assertThat(refusal("-volcanoType", "-presetVirtualDevice=false"))
          .contains("-presetVirtualDevice=false", "\"" + product + "\"");
    }
  }

  @ParameterizedTest
  @CsvSource({"300I-Duo-8, Atlas 300I Duo", "910-8, 910ProB"})
  void mixedCardsMustBeOfTheThreeModels(String machine, String card) throws Exception {
    rig.node(machine);

    assertThat(refusal("-use310PMixedInsert")).contains("-use310PMixedInsert", card);
  }

  @Test
  void a310PWithAVnpuCannotBeShared() throws Exception {
    rig.node("300I-Pro-4").library.createVnpu(3, 148, "vir02");

    assertThat(refusal("-shareDevCount=2")).contains("-shareDevCount", "Ascend310P-3");
  }

  private String refusal(String... flags) throws Exception {
    PluginProcess plugin = rig.start(flags);

    assertThat(plugin.awaitExit(PATIENCE)).isEqualTo(1);
    assertThat(rig.kubelet.registrations()).isEmpty();
    return plugin.awaitLine("[Critical]", PATIENCE);
  }
}
