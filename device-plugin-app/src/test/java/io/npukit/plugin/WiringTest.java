package io.npukit.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.bridge.volcano.PublishSettings;
import io.npukit.bridge.volcano.Reporter;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSettings.Option;
import io.npukit.plugin.flags.CommandLine;
import io.npukit.plugin.flags.Outcome;
import io.npukit.plugin.flags.Settings;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.NameCustomization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WiringTest {
  @ParameterizedTest
  @CsvSource({
    "Ascend310, false, example.com/npu, npu-",
    "Ascend310, true, huawei.com/davinci-mini, davinci-mini-",
    "Ascend310P, true, huawei.com/Ascend310P, Ascend310P-"
  })
  void theNodeIsPublishedUnderTheNamesThatTheKubeletKnows(
      String type, boolean edge, String resource, String prefix) throws FormatException {
    Settings flags = flags("-fdFlag=" + edge);
    NameCustomization names =
        NameCustomization.parse(
            """
            [{"ResourceType": "Ascend310", "DevicePublicType": "example.com/npu",
              "DevicePublicNamePre": "npu-"}]
            """);
    PublishSettings plain = Wiring.publishing(flags, new Reporter("node", Optional.empty()));

    assertThat(Wiring.named(plain, flags, names).naming().apply(new DeviceType(type)))
        .extracting(DeviceType::resource, DeviceType::prefix)
        .containsExactly(resource, prefix);
  }

  @ParameterizedTest
  @CsvSource({"false, true", "true, false"})
  void anObserverNeitherResetsNorMakesVnpus(boolean observer, boolean acts) {
    NodeSettings node =
        Wiring.node(
            flags("-hotReset=2 -volcanoType -presetVirtualDevice=false -observeOnly=" + observer),
            Map.of());

    assertThat(List.of(Option.HOT_RESET, Option.DYNAMIC_VNPUS)).map(node::has).containsOnly(acts);
  }

  private static Settings flags(String line) {
    return ((Outcome.Run) CommandLine.parse(List.of(line.split(" ")), List.of())).settings();
  }
}
