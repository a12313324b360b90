package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.Samples.CLUSTER;
import static io.npukit.crypto.kubeconfig.Samples.EC;
import static io.npukit.crypto.kubeconfig.Samples.SERVER;
import static io.npukit.crypto.kubeconfig.Samples.TOKEN;
import static io.npukit.crypto.kubeconfig.Samples.embedded;
import static io.npukit.crypto.kubeconfig.Samples.plain;
import static io.npukit.crypto.kubeconfig.Samples.read;
import static io.npukit.crypto.kubeconfig.Samples.reader;
import static io.npukit.crypto.kubeconfig.Samples.refusalOf;
import static io.npukit.crypto.kubeconfig.Samples.withCluster;
import static io.npukit.crypto.kubeconfig.Samples.withUser;
import static io.npukit.crypto.kubeconfig.Samples.yaml;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.npukit.crypto.SealedFile;
import io.npukit.crypto.Secret;
import io.npukit.crypto.Vault;
import io.npukit.crypto.kubeconfig.KubeConfigException.Kind;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KubeConfigStoreTest {
  private static final SealedFile FILE = new SealedFile("device-plugin", "kubeconfig");

  @TempDir Path root;
  private Vault vault;
  private KubeConfigStore store;

  @BeforeEach
  void create() {
    vault = Vault.builder(root).build();
    store = new KubeConfigStore(vault, root);
  }

  @Test
  void withoutAnImportThereIsNothingAndNothingIsWritten() throws Exception {
    assertThat(store.load()).isEmpty();
    assertThat(store.vendorFiles()).isEmpty();
    assertThat(KubeConfigStore.hasImport(root)).isFalse();
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void whatIsSavedOpensEqualAndNoFileShowsIt() throws Exception {
    KubeConfig config =
        read(
            yaml(
                CLUSTER + "\ntls-server-name: kubernetes",
                embedded(EC.certificatePem(), EC.traditional()) + "\ntoken: " + TOKEN));

    store.save(config);

    assertThat(store.load()).contains(config);
    assertThat(store.paths()).hasSize(2);
    for (Path copy : store.paths()) {
      assertThat(store.open(copy)).isEqualTo(config);
    }
    for (Path file : filesUnder(root)) {
      assertThat(file).content(ISO_8859_1).doesNotContain(TOKEN, "client-key-data");
    }
  }

  @Test
  void onlyTheChosenContextIsSealedAsAKubeConfigInJson() throws Exception {
    store.save(
        read(withCluster(SERVER).replace("users:", "users:\n- {name: b, user: {token: c}}")));

    assertThat(vault.load(FILE).orElseThrow().revealUtf8())
        .isEqualToIgnoringWhitespace(
            """
            {"apiVersion": "v1", "kind": "Config",
             "clusters": [{"name": "imported", "cluster": {"server": "https://127.0.0.1:6443"}}],
             "users": [{"name": "imported", "user": {"token": "%s"}}],
             "contexts": [{"name": "imported", "context": {"cluster": "imported", "user": "imported"}}],
             "current-context": "imported"}
            """
                .formatted(TOKEN));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void eitherCopyAloneIsAnImport(int lost) throws Exception {
    store.save(read(plain()));
    Files.delete(store.paths().get(lost));

    assertThat(KubeConfigStore.hasImport(root)).isTrue();
    assertThat(store.load()).contains(read(plain()));
  }

  @Test
  void anUnverifiedServerOpensSealedButNotPlain() throws Exception {
    String text = withCluster(SERVER + "\ninsecure-skip-tls-verify: true");
    Path plain = write("plain.conf", text);

    store.save(read(reader().allowInsecure(true), text));

    assertThat(store.load().orElseThrow().insecure()).isTrue();
    refusalOf(() -> store.open(plain)).contains("insecure-skip-tls-verify");
  }

  @Test
  void aPlainFileKeepsItsTokenFileAndCannotBeSealedSo() throws Exception {
    store.save(read(plain()));
    Path token = write("token", "rotating");

    KubeConfig linked = store.open(write("plain.conf", withUser("tokenFile: token")));

    assertThat(linked.tokenFile()).contains(token);
    refusalOf(() -> store.save(linked)).contains("tokenFile");
    assertThat(store.load()).contains(read(plain()));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aSaveThatCannotWriteOneCopyLeavesTheOldImport(int blocked) throws Exception {
    store.save(read(plain()));
    Path obstacle = store.paths().get(blocked);
    Files.delete(obstacle);
    Files.createDirectories(obstacle.resolve("inside"));

    assertThat(kindOf(() -> store.save(read(withUser("token: newer"))))).isEqualTo(Kind.STORE);

    Files.delete(obstacle.resolve("inside"));
    Files.delete(obstacle);
    assertThat(store.load()).contains(read(plain()));
  }

  @Test
  void whatWouldNotOpenEqualReplacesNothing() throws Exception {
    store.save(read(plain()));
    byte[] before = Files.readAllBytes(store.paths().get(0));
    var cluster = new Cluster(URI.create("https://127.0.0.1"), Optional.empty(), List.of(), false);
    var untrimmed =
        new User(List.of(), Optional.empty(), Optional.of(Secret.ofUtf8("a ")), Optional.empty());

    assertThat(kindOf(() -> store.save(new KubeConfig(cluster, untrimmed, List.of(), List.of()))))
        .isEqualTo(Kind.STORE);
    assertThat(store.paths().get(0)).hasBinaryContent(before);
  }

  @Test
  void aDamagedImportIsAnErrorThatANewImportCures() throws Exception {
    store.save(read(plain()));
    for (Path copy : store.paths()) {
      byte[] bytes = Files.readAllBytes(copy);
      bytes[bytes.length / 2] ^= 1;
      Files.delete(copy);
      Files.write(copy, bytes);
    }

    assertThat(kindOf(store::load)).isEqualTo(Kind.STORE);
    store.save(read(withUser("token: newer")));
    assertThat(store.load().orElseThrow().token()).contains(Secret.ofUtf8("newer"));
  }

  @Test
  void aSealedFileIsNotImportedAgain() throws Exception {
    store.save(read(plain()));

    refusalOf(() -> reader().build().read(store.paths().get(0))).contains("already sealed");
  }

  @ParameterizedTest
  @ValueSource(strings = {".config/config6", ".config6"})
  void theVendorsImportAsksForANewOneAndIsLeftAlone(String name) throws Exception {
    Path theirs = write("etc/mindx-dl/device-plugin/" + name, "opaque");

    assertThat(KubeConfigStore.hasImport(root)).isTrue();
    assertThat(store.vendorFiles()).containsExactly(theirs);
    assertThat(kindOf(store::load)).isEqualTo(Kind.VENDOR_FORMAT);
    assertThat(kindOf(() -> store.open(theirs))).isEqualTo(Kind.VENDOR_FORMAT);

    store.save(read(plain()));
    assertThat(store.load()).contains(read(plain()));
    assertThat(theirs).hasContent("opaque");
  }

  @Test
  void theVendorsFileIsKnownByItsTrailerUnderAnyName() throws Exception {
    Path copy = write("copy.conf", "opaque\n</=--*^^||^^--*=/>" + "c".repeat(32));

    assertThat(kindOf(() -> store.open(copy))).isEqualTo(Kind.VENDOR_FORMAT);
  }

  @Test
  void anImportOfFormatVersion1Opens() throws Exception {
    Path fixture = Path.of(getClass().getResource("version-1").toURI());
    for (Path file : filesUnder(fixture)) {
      Path copy = root.resolve(fixture.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }

    KubeConfig config = store.load().orElseThrow();

    assertThat(config.server()).hasToString("https://127.0.0.1:6443");
    assertThat(config.tlsServerName()).contains("kubernetes");
    assertThat(config.certificateAuthorities()).hasSize(1);
    assertThat(config.identity()).isEqualTo("certificate of CN=test-data and token");
    assertThat(config.token()).contains(Secret.ofUtf8("test-data-not-a-real-token"));
    // It was made expired, so the passing of time changes nothing.
    assertThat(config.expiry().orElseThrow()).isBefore(Instant.parse("2021-01-01T00:00:00Z"));
  }

  private static Kind kindOf(ThrowingCallable call) {
    KubeConfigException failure = catchThrowableOfType(KubeConfigException.class, call);
    assertThat(failure).isNotNull().hasMessageNotContaining(TOKEN);
    return failure.kind();
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private Path write(String name, String text) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
