package io.npukit.e2e.service;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Checkout;
import io.npukit.testkit.cluster.CommandResult;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The reader of the host service's settings. It only reads, so it needs no guest. */
class SettingsFileTest {
  private static final Path FOLDER = Checkout.ROOT.resolve("deploy/systemd");
  private static final String SHOW = "echo \"${settings[NODE_NAME]:-}\"; flag_words";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NODE_NAME=node-1.lab\nFLAGS=-volcanoType -logLevel=1\n",
        "NODE_NAME=node-1.lab\nFLAGS=-volcanoType -logLevel=1",
        "\uFEFFNODE_NAME=node-1.lab\r\n\r\nFLAGS=-volcanoType -logLevel=1\r\n",
        "Export node_name=Node-1.LAB\nFlags=-volcanoType -logLevel=1\n",
        "NODE_NAME=node-1.lab\rFLAGS=-volcanoType -logLevel=1\r",
        "\n \t\n  # 节点\n NODE_NAME = node-1.lab \n\tFLAGS=\t-volcanoType  \t-logLevel=1\t\n\n",
        "export NODE_NAME='node-1.lab' # it's 1\nFLAGS=\"-volcanoType -logLevel=1\"\n"
      })
  void aFileReadsTheSameHoweverItWasTypedOrSaved(String text) throws Exception {
    assertThat(read(text.getBytes(UTF_8), SHOW))
        .isEqualTo(new CommandResult(0, "node-1.lab\n-volcanoType\n-logLevel=1\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          NODENAME=a               | NODENAME is not a setting. Use one of NODE_NAME, FLAGS,
          java_opts=-Xmx2g         | JAVA_OPTS is set on line 1 too
          NODE_NAME=Node_1         | 'node_1' is not a node's name
          NODE_NAME=$(hostname)    | NODE_NAME has a quote, a $ or a backslash
          FLAGS=-volcanoType \\    | FLAGS has a quote, a $ or a backslash
          FLAGS="-volcanoType      | FLAGS has a quote, a $ or a backslash
          -volcanoType=true        | '-volcanoType=true' is not NAME=value
          FLAGS=–volcanoType       | it has a character outside ASCII
          ASCEND_DOCKER_RUNTIME=on | ASCEND_DOCKER_RUNTIME is neither True nor False
          """)
  void everyBadLineIsNamedWithItsNumber(String line, String problem) throws Exception {
    String text = "JAVA_OPTS=-Xmx1g\r\n\r\n" + line + "\r\nnonsense\r\n";

    CommandResult result = read(text.getBytes(UTF_8), SHOW);

    assertThat(result.status()).isOne();
    assertThat(result.output()).contains("line 3: " + problem, "line 4: 'nonsense'");
  }

  @ParameterizedTest
  @CsvSource({"true, True", "TRUE, True", "false, False"})
  void theRuntimesSwitchReachesThePluginInTheOneSpellingThatItKnows(String typed, String passed)
      throws Exception {
    byte[] file = ("ASCEND_DOCKER_RUNTIME=" + typed).getBytes(UTF_8);

    assertThat(read(file, "echo ${settings[ASCEND_DOCKER_RUNTIME]}"))
        .isEqualTo(new CommandResult(0, passed + "\n"));
  }

  @Test
  void aFileMayHave64Kibibytes() throws Exception {
    String longest = "#".repeat(65_536 - 12) + "\nNODE_NAME=a";

    assertThat(read(longest.getBytes(UTF_8), SHOW)).isEqualTo(new CommandResult(0, "a\n"));
    assertThat(read((longest + "\n").getBytes(UTF_8), SHOW).output())
        .contains("larger than 64 KiB");
  }

  @Test
  void utf16IsRefusedByName() throws Exception {
    CommandResult result = read("NODE_NAME=a\n".getBytes(UTF_16), SHOW);

    assertThat(result.status()).isOne();
    assertThat(result.output()).contains("UTF-16", "Save it as UTF-8");
  }

  @Test
  void theTemplateSetsNothingAndEachOfItsExamplesIsAccepted() throws Exception {
    String template = Files.readString(FOLDER.resolve("device-plugin.conf"));
    String uncommented = template.replaceAll("(?m)^#(?=[A-Z])", "");

    assertThat(read(template.getBytes(UTF_8), SHOW)).isEqualTo(new CommandResult(0, "\n"));
    assertThat(read(uncommented.getBytes(UTF_8), "echo ${#settings[@]}"))
        .isEqualTo(new CommandResult(0, "7\n"));
  }

  @ParameterizedTest
  @CsvSource({
    "-hotReset=0 --hotReset=2, 2",
    "-hotReset -1 -numaHints, -1",
    "-hotReset -maxAge 8, true",
    "-hotReset=*, *",
    "-maxAge 8, ''"
  })
  void aFlagIsFoundInEachOfGosForms(String flags, String value) throws Exception {
    assertThat(read(("FLAGS=" + flags).getBytes(UTF_8), "flag_value hotReset"))
        .isEqualTo(new CommandResult(0, value + "\n"));
  }

  private CommandResult read(byte[] content, String then) throws Exception {
    Path file = Files.write(folder.resolve("settings"), content);
    String script = "source \"$0\"; read_settings \"$1\" || exit; " + then;
    String reader = FOLDER.resolve("settings.bash").toString();
    Process bash =
        new ProcessBuilder("bash", "-euc", script, reader, file.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(bash.getInputStream().readAllBytes(), UTF_8);
    return new CommandResult(bash.waitFor(), output);
  }
}
