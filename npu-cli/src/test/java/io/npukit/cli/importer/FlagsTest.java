package io.npukit.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.command.flags.Flag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlagsTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "-cpt=dp,nothing to do",
    "-kubeConfig=a -cpt=ne,npu-exporter",
    "-kubeConfig=a -cpt=rc,resilience-controller",
    "-kubeConfig=a -cpt=DP,Did you mean dp?",
    "-kubeConfig=a -updateMk,-updateMk=true cannot go with -kubeConfig",
    "-kubeConfig=- -updateRk,-updateRk=true cannot go with -kubeConfig",
    "-kubeConfig=a -show,cannot go with -kubeConfig",
    "-show -updateMk,cannot go with -show",
    "-show -context=a,only to an import",
    "-kubeConfig=a -context=,is empty",
    "-kubeConfig=a -n false,Write -n=false",
    "-kubeConfig=a -encryptAlgorithm=aes,Use a whole number.",
    "-kubeconfig=a,Did you mean -kubeConfig?",
    "-certFile=a,-certFile=a imports",
    "-keyFile=a,-keyFile=a imports",
    "-caFile=a,-caFile=a imports",
    "-crlFile=a,-crlFile=a imports",
    "-show -rootKeyFile=a -rootKeyCredential=b,Give one root key",
    "-show -logFile=logs/,such as cert-importer.log"
  })
  void aMistakeIsOneLineAndTouchesNothing(String line, String expected) throws IOException {
    Node.Result result = new Node(root).run(line.split(" "));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err().lines()).singleElement().asString().contains(expected);
    assertThat(result.out()).isEmpty();
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void base64OrATokenInPlaceOfANameIsNotRepeatedEither() throws IOException {
    byte[] config = Node.kubeConfig("main", "token: hush").getBytes(UTF_8);
    for (String value : List.of(Base64.getEncoder().encodeToString(config), Node.token(Node.NOW))) {
      Node.Result result = new Node(root).run("-kubeConfig=" + value);

      assertThat(result.status()).isEqualTo(2);
      assertThat(result.err() + result.log()).doesNotContain(value.substring(0, 20));
    }
  }

  @Test
  void theInputCannotBeItsOwnRootKey() throws IOException {
    Node node = new Node(root);
    Path input = node.write("a.conf", Node.kubeConfig("main", "token: hush"));

    assertThat(node.run("-kubeConfig=" + input, "-rootKeyFile=" + input).status()).isEqualTo(1);
    assertThat(input).content().contains("hush");
    assertThat(root.resolve("etc")).doesNotExist();
  }

  @Test
  void aLinkInPlaceOfTheDefaultLogFolderIsNotFollowed(@TempDir Path elsewhere) throws IOException {
    Path logs = Files.createDirectories(root.resolve("var/log/mindx-dl"));
    Files.createSymbolicLink(logs.resolve("cert-importer"), elsewhere);

    assertThat(new Node(root).run("-updateMk").status()).isEqualTo(1);
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void allProblemsAreReportedTogether() throws IOException {
    String log = "-logFile=" + root.resolve("etc/mindx-dl/kmc_primary_store/master.ks");

    assertThat(new Node(root).run("-cpt=hc", "-zebra", "-caFile=a", log).err().lines()).hasSize(4);
  }

  @Test
  void contentGivenInPlaceOfANameIsNotRepeated() throws IOException {
    Node.Result result = new Node(root).run("-kubeConfig=token: hush\nkind: Config");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("standard input").doesNotContain("hush");
  }

  @Test
  void theHelpAndTheManualNameEveryFlag() throws IOException {
    Node.Result help = new Node(root).run("-h");
    String manual = Files.readString(Path.of("../docs/cert-importer.md"));

    assertThat(help.status()).isZero();
    for (Flag flag : ImporterFlags.ALL) {
      assertThat(help.out()).contains("  -" + flag.name());
      String shown = flag.defaultValue().isEmpty() ? "empty" : "`" + flag.defaultValue() + "`";
      String row = ImporterFlags.UNSUPPORTED.contains(flag) ? "" : " | " + shown + " |";
      assertThat(manual).contains("`-" + flag.name() + "`" + row);
    }
  }
}
