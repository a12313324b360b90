package io.npukit.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Checkout;
import io.npukit.testkit.cluster.ClusterPrograms;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Go's gRPC client, which the kubelet uses, against the packaged plugin's Java server. */
class GoClientIT {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  /** What kubelets of different ages send as {@code :authority}. */
  enum Authority {
    LOCALHOST,
    SOCKET_PATH,
    PERCENT_ENCODED_PATH;

    String of(Path socket) {
      return switch (this) {
        case LOCALHOST -> "localhost";
        case SOCKET_PATH -> socket.toString();
        case PERCENT_ENCODED_PATH -> socket.toString().replace("/", "%2F");
      };
    }
  }

  @TempDir Path root;

  @ParameterizedTest
  @EnumSource
  void answersCallsAndStreamsWhateverTheAuthority(Authority authority) throws Exception {
    List<String> command =
        List.of(
            Checkout.DISTRIBUTION.resolve("bin/device-plugin").toString(),
            "-simulate=910-8",
            "-hostRoot=" + root,
            "-logFile=" + root.resolve("log"));
    try (StandInKubelet kubelet = StandInKubelet.start(root);
        PluginProcess plugin = PluginProcess.start(command, Map.of())) {
      kubelet.awaitAllocatable("huawei.com/Ascend910", 8);

      String request = "{\"containers\": [{\"ids\": [\"Ascend910-3\"]}]}";
      try (PluginProcess call = grpcurl(authority, "Allocate", request)) {
        assertThat(call.awaitExit(TIMEOUT)).as("%s%n%s", call.output(), plugin.output()).isZero();
        assertThat(call.output())
            .contains("\"ASCEND_VISIBLE_DEVICES\": \"3\"", "\"/dev/davinci3\"");
      }
      try (PluginProcess stream = grpcurl(authority, "ListAndWatch", "{}")) {
        stream.awaitLine(line -> line.equals("}"), TIMEOUT);
        assertThat(stream.lines()).filteredOn(line -> line.contains("\"Healthy\"")).hasSize(8);
      }
    }
  }

  private PluginProcess grpcurl(Authority authority, String method, String request)
      throws IOException {
    Path socket = root.resolve("var/lib/kubelet/device-plugins/Ascend910.sock");
    return PluginProcess.start(
        List.of(
            ClusterPrograms.fromEnvironment().find("grpcurl").toString(),
            "-plaintext",
            "-authority=" + authority.of(socket),
            "-import-path=" + Checkout.ROOT.resolve("kubelet-api/src/main/proto"),
            "-proto=device_plugin_v1beta1.proto",
            "-d=" + request,
            "unix://" + socket,
            "v1beta1.DevicePlugin/" + method),
        Map.of());
  }
}
