package io.npukit.cli.doctor;

import static io.npukit.cli.doctor.SoundNode.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.cli.doctor.Finding.Level;
import io.npukit.cli.doctor.SoundNode.Result;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DoctorCommandTest {
  @RegisterExtension final SoundNode node = new SoundNode();

  @Test
  void aSoundNodePassesEveryCheck() {
    Result result = node.doctor();

    result.isClean();
    assertThat(result.report().findings().stream().map(Finding::check).distinct())
        .containsExactly(
            "command-line",
            "installation",
            "library",
            "driver",
            "device-nodes",
            "kubelet",
            "runtime",
            "key-store",
            "api",
            "other-plugins",
            "plugin");
    assertThat(result.of("driver", Level.OK))
        .contains("Atlas 800 training server, chips [0, 1, 2, 3, 4, 5, 6, 7]");
    assertThat(result.of("library", Level.OK)).contains(node.library.library().toString());
  }

  @Test
  void jsonKeepsTheDocumentedShape() {
    JsonObject report = JsonParser.parseString(node.doctor().out()).getAsJsonObject();

    assertThat(report.keySet())
        .containsExactly("version", "npukit", "time", "mode", "problems", "warnings", "findings");
    assertThat(report.get("version").getAsInt()).isOne();
    assertThat(report.getAsJsonArray("findings").get(0).toString())
        .matches(
            "\\{\"check\":\"command-line\",\"level\":\"note\",\"message\":\".+\",\"remedy\":\"\"}");
  }

  @Test
  void itChangesNothingNotEvenWhatThePluginWouldRepair() throws Exception {
    node.importKubeConfig(NOW.plusSeconds(99_000_000));
    node.delete("etc/mindx-dl/.config/npukit-backup.keys");
    node.delete("etc/mindx-dl/kmc_primary_store/npukit.lock");
    node.delete("etc/mindx-dl/device-plugin/kubeconfig.sealed");
    node.environment.put("NODE_NAME", "node-1");
    Map<Path, String> before = node.tree();

    Result result = node.doctor("--", "-deviceInjection=cdi", "-hotReset=2");

    assertThat(node.tree()).isEqualTo(before);
    assertThat(result.warning("key-store"))
        .contains("npukit-backup.keys is missing", "kubeconfig.sealed is missing");
    assertThat(result.warning("api")).contains("Cannot ask the API server");
  }

  @Test
  void aCheckThatThrowsOrHangsStopsNoOther() throws Exception {
    CountDownLatch never = new CountDownLatch(1);
    Map<String, Examination.Check> checks = new LinkedHashMap<>();
    checks.put("hangs", out -> never.await());
    checks.put(
        "throws",
        out -> {
          out.note("Before.");
          throw new IllegalStateException("hunter2");
        });
    checks.put("works", out -> out.ok("Fine."));

    List<Finding> findings = Examination.run(checks, Duration.ofSeconds(1));
    never.countDown();

    assertThat(findings)
        .extracting(it -> it.check() + " " + it.level())
        .containsExactly("hangs PROBLEM", "throws NOTE", "throws PROBLEM", "works OK");
    assertThat(findings.toString()).contains("IllegalStateException").doesNotContain("hunter2");
  }

  @Test
  void textFromTheNodeCannotSteerTheTerminal() throws Exception {
    node.write(
        "etc/docker/daemon.json",
        "{\"runtimes\":{\"a\":{\"path\":\"/\\u001b[2J\\n/ascend-docker-runtime\"}}}");

    assertThat(node.text().out())
        .contains(
            "warning  runtime ",
            "/?[2J?/ascend-docker-runtime",
            "-> Install",
            "Problems: 0. Warnings: 1.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--timeout=0",
        "--bundle=",
        "-volcanoType=true",
        "ls",
        "'device-plugin",
        "-kubeConfig=a\nb"
      })
  void badOptionsEndWithStatusTwoBeforeAnyCheck(String word) {
    Result result = node.doctor(word);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
  }
}
