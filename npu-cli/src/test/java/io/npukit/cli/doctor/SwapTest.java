package io.npukit.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.cli.doctor.SoundNode.Result;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SwapTest {
  @RegisterExtension final SoundNode node = new SoundNode();

  @Test
  void theFlagsAreFoundHoweverTheLineIsWrapped() {
    String line = "device-plugin -volcanoType=true -logLevel=0";
    for (List<String> words :
        List.of(
            List.of("device-plugin", "-volcanoType=true", "-logLevel=0"),
            List.of("-volcanoType=true", "-logLevel=0"),
            List.of("-volcanoType=true -logLevel=0"),
            List.of(line),
            List.of("device-plugin -volcanoType=true", "-logLevel=0"),
            List.of("/bin/bash", "-c", "--", line),
            List.of("/bin/bash -c -- '" + line + "'"),
            List.of("args: [ \"device-plugin  -volcanoType=true\r\n   -logLevel=0\" ]"),
            List.of("[\"device-plugin\", \"-volcanoType=true\", \"-logLevel=0\"]"),
            List.of(
                "\uFEFFumask 027; exec device-plugin \\\r\n -volcanoType=\"true\" -logLevel=0 2>&1 | tee x"),
            List.of("ExecStart=/usr/local/bin/" + line),
            List.of("ExecStart=/bin/bash -c \"/usr/local/bin/" + line + " >/dev/null  2>&1 &\""))) {
      assertThat(PluginLine.of(words).flags())
          .as("%s", words)
          .containsExactly("-volcanoType=true", "-logLevel=0");
    }
  }

  @Test
  void refusedFlagsAreProblemsAndTheChecksStillFollowTheMode() {
    Result result =
        node.doctor(
            "--",
            "NODE_NAME=node-1 device-plugin -volcanoType=true -hotReset=1 -enableSlowNode -loglevel=1");

    assertThat(result.of("command-line", Level.PROBLEM))
        .contains("Write -hotReset=2", "slow-node detection", "Did you mean -logLevel?");
    assertThat(result.report().mode()).isEqualTo("volcano");
    assertThat(result.of("api", Level.PROBLEM))
        .contains("no credentials")
        .doesNotContain("NODE_NAME");
  }

  @Test
  void flagsWithoutEffectOrWithAnotherMeaningAreNotes() {
    Result result =
        node.doctor("--", "device-plugin -useAscendDocker=true -mode=ascend910 -hotReset=0");

    result.isClean();
    assertThat(result.of("command-line", Level.NOTE))
        .contains("-mode=ascend910 has no effect", "mean the same here");
  }

  @Test
  void theDoctorsOwnOptionsWinOverTheLine() {
    node.doctor("--", "device-plugin -hostRoot=" + node.root + "/elsewhere").isClean();
  }

  @Test
  void wordsThatThePluginHasNoUseForAreNotRepeated() {
    Result result =
        node.doctor(
            "--",
            "device-plugin -pw=hunter2 hunter2 -volcanoType hunter2 --key hunter2 KEY=hunter2"
                + " '-pw hunter2' -logLevel 9 \u2013hotReset=2 -- hunter2");

    assertThat(result.out()).doesNotContain("hunter2");
    assertThat(result.problem("command-line"))
        .contains(
            "-pw=[removed] is not a known flag",
            "[word:2] is not a flag",
            "Did you mean -hotReset, with a plain hyphen",
            "-logLevel=9 is out of range");
  }

  @Test
  void aPastedKubeConfigIsNotRepeatedAndTheRestOfTheLineCounts() {
    Result result =
        node.doctor("--", "device-plugin", "-kubeConfig", "users:\n- hunter2", "-volcanoType");

    assertThat(result.out()).contains("looks like a file's content").doesNotContain("hunter2");
    assertThat(result.report().mode()).isEqualTo("volcano");
  }

  @Test
  void aLineThatWouldNotServeRealChipsAsWrittenGetsAWarning() {
    assertThat(node.doctor("--", "-version").warning("command-line")).contains("only prints");
    assertThat(node.doctor("--", "-logFile=" + node.root + "/$NAME.log").warning("command-line"))
        .contains("expands no variables");
    assertThat(node.doctor("--", "-simulate=910-8").warning("library")).contains("made-up chips");
  }

  @Test
  void aHostRootThatOnlyThePodHasIsNamed() throws Exception {
    Patient patient =
        Patient.of(
            List.of(),
            Optional.of(PluginLine.of(List.of("-hostRoot=" + node.root + "/host"))),
            new Surroundings(Map.of(), node.user, SoundNode.NOW, node.driver),
            Duration.ofSeconds(1));
    Findings out = new Findings("command-line");

    CommandLineCheck.run(patient, out);

    assertThat(out.worst()).isEqualTo(Level.PROBLEM);
    assertThat(out.list().toString()).contains("/host, is no folder here");
  }

  @Test
  void aPathInARemedyStaysOneWord() {
    assertThat(ShellWords.quote(Path.of("/var/lib/a-b.c"))).isEqualTo("/var/lib/a-b.c");
    assertThat(ShellWords.quote(Path.of("/it's $(here)"))).isEqualTo("'/it'\\''s $(here)'");
  }
}
