package io.npukit.cli.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.Run;
import io.npukit.command.control.Connection;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusCommandTest {
  /** The documented fields of version 1. The pod's name tries to clear the screen and add a row. */
  private static final String FIELDS =
      """
      "plugin":{"version":"v1","pid":7,"phase":"running","inPod":true,"problem":""},\
      "driver":{"condition":"working","detail":"The driver works.","gaps":[]},\
      "product":"Atlas","groups":[[0]],\
      "chips":[{"id":0,"name":"Ascend910-0","availability":"available","reason":"",\
      "networkHealthy":false,"faults":[{"code":"81078603","level":"PreSeparateNPU"}],"holds":[],\
      "inUse":true,"pods":["a/\\u001b[2J\\n1\\u009b\\u202e%s"],\
      "vnpus":[{"id":100,"template":"vir02","inUse":true,"pods":[]}],"reset":"none","next":""}],\
      "separated":[9],"pods":[{"name":"a/b","devices":["Ascend910-0"]}],"podsKnown":true,\
      "policyProblems":["A bad edit."]\
      """;

  @TempDir Path folder;

  @Test
  void printsATableInWhichTextFromPodsStaysText() throws Exception {
    assertThat(answered("status").out())
        .isEqualTo(
            """
            Plugin: v1, PID 7, on Atlas
            Driver: The driver works.
            Fault policy: A bad edit.

            [0]

            CHIP  HEALTH     NETWORK  HELD BY
            0     healthy    down     a/?[2J?1??%s
                  vNPU 100 (vir02): a pod whose name is not known
                  Faults: 81078603 (PreSeparateNPU)
            Chip 9 is separated.
            """);
  }

  @Test
  void jsonKeepsTheDocumentedShapeAndEscapesThatText() throws Exception {
    assertThat(answered("status --json").out()).isEqualTo("{\"version\":1," + FIELDS + "}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"status", "separate 3", "release 3", "pause", "resume"})
  void everyCommandSaysWhereItFoundNoPlugin(String command) {
    Run run = Run.of(command + " --hostRoot " + folder);

    assertThat(run.status()).isOne();
    assertThat(run.err())
        .contains("No plugin answers at " + folder + "/var/lib/kubelet/device-plugins/npukit/");
  }

  private Run answered(String command) throws Exception {
    try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      listener.bind(UnixDomainSocketAddress.of(Connection.socketIn(folder)));
      FutureTask<String> plugin = new FutureTask<>(() -> answer(listener));
      new Thread(plugin).start();
      Run run = Run.of(command + " -stateDir=" + folder);
      assertThat(run.status()).as(run.err()).isZero();
      assertThat(plugin.get()).contains("\"verb\":\"status\"");
      return run;
    }
  }

  private static String answer(ServerSocketChannel listener) throws Exception {
    try (Connection client = new Connection(listener.accept(), Duration.ofSeconds(60))) {
      String order = client.read(1000);
      client.write(
          "{\"version\":1,\"chips\":[],\"picture\":\"[0]\\n\",\"status\":{" + FIELDS + "}}");
      return order;
    }
  }
}
