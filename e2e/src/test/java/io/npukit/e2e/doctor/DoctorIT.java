package io.npukit.e2e.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonParser;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged doctor, with the driver in its second process, beside the packaged plugin. */
class DoctorIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void itTellsOurPluginFromAnotherAndLeavesTheDriverAloneDuringAPause() throws Exception {
    rig.serve910();
    Launched serving = doctor();
    assertThat(serving.status()).as(serving.out() + serving.err()).isZero();
    assertThat(serving.findings("driver")).startsWith("ok").contains("Atlas 800 training server");
    assertThat(serving.findings("plugin")).startsWith("ok").contains("is ready");
    assertThat(serving.findings("other-plugins")).startsWith("ok");

    assertThat(Launched.npukit(Map.of(), "separate", "3", "-hostRoot=" + rig.root).status())
        .isZero();
    Path bundle = rig.root.resolve("bundle.zip");
    Launched separated = doctor("--bundle=" + bundle, "--", "-deviceInjection=cdi");
    assertThat(separated.findings("plugin")).contains("warning Chip 3 is");
    assertThat(separated.findings("runtime")).contains("problem The running plugin has written no");
    try (ZipFile zip = new ZipFile(bundle.toFile());
        Reader status =
            new InputStreamReader(zip.getInputStream(zip.getEntry("status.json")), UTF_8)) {
      assertThat(JsonParser.parseReader(status).getAsJsonObject().getAsJsonArray("chips"))
          .hasSize(8);
    }

    assertThat(Launched.npukit(Map.of(), "pause", "-hostRoot=" + rig.root).status()).isZero();
    rig.library.trace();
    try (ServerSocketChannel other = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      other.bind(UnixDomainSocketAddress.of(rig.kubelet.devicePlugins().resolve("Ascend910.sock")));
      Launched paused = doctor();
      assertThat(paused.findings("plugin"))
          .startsWith("warning")
          .contains("is paused", "npukit resume");
      assertThat(paused.findings("other-plugins")).startsWith("problem");
    }
    assertThat(rig.library.callCount("dcmi_init")).isZero();
  }

  @Test
  void aHungDriverDoesNotHangTheDoctor() throws Exception {
    rig.node("910-8").library.hang("dcmi_init", SimulatedLibrary.ALL_CHIPS);

    Launched result = doctor("--timeout=1");

    assertThat(result.status()).isOne();
    assertThat(result.findings("driver")).startsWith("problem").contains("dcmi_init");
    assertThat(result.findings("kubelet")).startsWith("ok");
  }

  @Test
  void aDriverThatKillsItsProcessIsReported() throws Exception {
    rig.node("910-8").library.hang("dcmi_init", SimulatedLibrary.ALL_CHIPS);
    FutureTask<Launched> run = new FutureTask<>(this::doctor);
    new Thread(run).start();
    await().atMost(Rig.PATIENCE).until(() -> rig.library.hungCalls() > 0);

    ProcessHandle.current()
        .children()
        .flatMap(ProcessHandle::children)
        .filter(probe -> probe.info().commandLine().orElse("").contains("-hostRoot=" + rig.root))
        .forEach(ProcessHandle::destroyForcibly);

    assertThat(run.get().findings("driver")).startsWith("problem").contains("died with status 137");
  }

  private Launched doctor(String... words) throws Exception {
    Stream<String> usual =
        Stream.of(
            "doctor", "--json", "-hostRoot=" + rig.root, "-trustOwner=" + rig.library.owner());
    return Launched.npukit(
        rig.environment, Stream.concat(usual, Stream.of(words)).toArray(String[]::new));
  }
}
