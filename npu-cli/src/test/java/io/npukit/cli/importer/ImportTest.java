package io.npukit.cli.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest {
  private static final String TOKEN = Node.token(Node.NOW.plus(Duration.ofDays(90)));
  private static final String GOOD = Node.kubeConfig("new", "token: " + TOKEN);

  private Node node;
  private Path input;

  @BeforeEach
  void writeTheInput(@TempDir Path root) throws IOException {
    node = new Node(root);
    input = node.write("home/my config", GOOD);
  }

  @Test
  void anImportIsRecordedAndShownAndItsInputIsGone() throws IOException {
    Node.Result result = importInput("-cpt=dp");

    assertThat(result.status()).isZero();
    assertThat(result.out()).isEmpty();
    assertThat(result.log())
        .contains("user operator", "host node-1", "address 192.0.2.7", "stay with uid 1234");
    assertThat(input).doesNotExist();
    Node.Result shown = node.run("-show");
    assertThat(shown.out()).contains("https://new.invalid", "tester", "2030-04-01T00:00:00Z");
    assertThat(shown.log()).isEmpty();
  }

  @Test
  void showSaysWhenTheCredentialHasExpired() throws IOException {
    importInput();

    assertThat(node.run(InstantSource.fixed(Node.NOW.plus(Duration.ofDays(91))), "-show").out())
        .contains("expired");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-show", "-updateMk", "-updateRk"})
  void withNothingStoredThereIsNothingToShowOrRotate(String flag) throws IOException {
    Node.Result result = node.run(flag);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"8", "-1", "100"})
  void anotherAlgorithmIsAWarningAndNKeepsTheInput(String number) throws IOException {
    Node.Result result = importInput("-n", "-encryptAlgorithm=" + number);

    assertThat(result.status()).isZero();
    assertThat(result.log()).contains("-encryptAlgorithm=" + number + " is not offered");
    assertThat(input).hasContent(GOOD);
  }

  @Test
  void aReferredFileIsEmbeddedAndNamedAndLeft() throws IOException {
    Path token = node.write("home/token", TOKEN + "\n");
    Files.writeString(input, Node.kubeConfig("new", "tokenFile: token"));

    assertThat(importInput().log()).contains("Left behind " + token);
    assertThat(token).hasContent(TOKEN);
    Files.delete(token);
    assertThat(node.run("-show").out()).contains("tester");
  }

  @Test
  void anUnverifiedServerNeedsItsFlag() throws IOException {
    assertThat(importInput("-context=lab").status()).isEqualTo(1);
    assertThat(importInput("-context=lab", "-allowInsecure").status()).isZero();
    assertThat(node.run("-show").out()).contains("https://lab.invalid", "not verified");
  }

  @Test
  void anotherHardLinkKeepsItsContent() throws IOException {
    Path other = Files.createLink(node.root().resolve("other"), input);

    Node.Result result = importInput();

    assertThat(result.status()).isZero();
    assertThat(result.log()).contains("other hard links");
    assertThat(input).doesNotExist();
    assertThat(other).hasContent(GOOD);
  }

  @Test
  void aFailedRemovalSaysThatTheImportSucceeded() throws IOException {
    // The clock is first asked after the file has been read.
    InstantSource editing =
        () -> {
          try {
            Files.writeString(input, "edited");
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return Node.NOW;
        };

    Node.Result result = node.run(editing, "-kubeConfig=" + input);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.log()).contains("The import itself succeeded", "changed since");
    assertThat(input).hasContent("edited");
    assertThat(node.run("-show").out()).contains("https://new.invalid");
  }

  @Test
  void anUnexpectedExceptionFailsWithoutItsMessage() throws IOException {
    InstantSource broken =
        () -> {
          throw new IllegalStateException(TOKEN);
        };

    Node.Result result = node.run(broken, "-kubeConfig=" + input);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.log()).contains("IllegalStateException").doesNotContain(TOKEN);
    assertThat(input).hasContent(GOOD);
  }

  @Test
  void everyFailureLeavesTheInputAndTheOldImport() throws IOException {
    node.run("-kubeConfig=" + node.write("old", Node.kubeConfig("old", "token: abc")));
    Path link = Files.createSymbolicLink(node.root().resolve("link"), input);

    assertRefused("symbolic link", "-kubeConfig=" + link);
    assertRefused("not a regular file", "-kubeConfig=" + node.root());
    assertRefused("no such file", "-kubeConfig=" + node.root().resolve("absent"));
    assertRefused("empty", "-kubeConfig=-");
    assertRefused("context", "-kubeConfig=" + input, "-context=absent");
    assertRefused("", "-kubeConfig=" + input, "-logFile=" + input);
    assertRefused("", "-kubeConfig=" + input, "-logFile=" + input.resolve("log"));
    assertRefused("", "-kubeConfig=" + input, "-hostRoot=" + node.root().resolve("absent"));
    assertRefused(
        "absent", "-kubeConfig=" + input, "-rootKeyFile=" + node.root().resolve("absent"));
    assertRefused("", "-kubeConfig=" + input, "-rootKeyCredential=../up");
    assertThat(input).hasContent(GOOD);

    String expired = Node.kubeConfig("new", "token: " + Node.token(Node.NOW.minusSeconds(1)));
    assertRefused("expired at 2029-12-31T23:59:59Z", "-kubeConfig=" + node.write("a", expired));
    assertThat(node.root().resolve("a")).hasContent(expired);
    assertRefused("10 MiB", "-kubeConfig=" + node.write("b", GOOD + "#".repeat(10 << 20)));
  }

  @Test
  void aStoreThatCannotBeWrittenLeavesTheInput() throws IOException {
    node.write("etc/mindx-dl/device-plugin", "a file in the directory's place");

    assertThat(importInput().status()).isEqualTo(1);
    assertThat(input).hasContent(GOOD);
  }

  @Test
  void theVendorsFilesAreNamedAndLeft() throws IOException {
    List<Path> files =
        List.of(
            node.write("etc/mindx-dl/device-plugin/.config/config6", "theirs"),
            node.write("etc/mindx-dl/device-plugin/.config6", "theirs"),
            node.write("etc/mindx-dl/kmc_primary_store/master.ks", "theirs"),
            node.write("etc/mindx-dl/.config/backup.ks", "theirs"));
    assertThat(node.run("-show").status()).isEqualTo(1);

    Node.Result result = importInput();

    assertThat(result.status()).isZero();
    assertThat(node.run("-updateMk", "-updateRk").status()).isZero();
    for (Path file : files) {
      assertThat(result.log()).contains(file + " is the vendor's");
      assertThat(file).hasContent("theirs");
    }
  }

  @Test
  void anOutsideRootKeyIsNeededToOpenTheImport() throws IOException {
    Path key = node.write("run/key", "a test key of more than thirty-two bytes: 0123456789");
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));

    assertThat(importInput("-rootKeyFile=" + key).status()).isZero();
    assertThat(node.run("-show", "-rootKeyFile=" + key).status()).isZero();
    Files.delete(key);
    assertThat(node.run("-show").status()).isEqualTo(1);
  }

  private void assertRefused(String cause, String... args) throws IOException {
    Node.Result result = node.run(args);
    assertThat(result.status()).as("%s", List.of(args)).isEqualTo(1);
    if (!cause.isEmpty()) {
      assertThat(result.log()).contains("[ERROR]", cause);
    }
    assertThat(node.run("-show").out()).contains("https://old.invalid");
  }

  private Node.Result importInput(String... flags) throws IOException {
    String[] args = Arrays.copyOf(flags, flags.length + 1);
    args[flags.length] = "-kubeConfig=" + input;
    return node.run(args);
  }
}
