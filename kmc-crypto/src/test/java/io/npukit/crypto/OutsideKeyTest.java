package io.npukit.crypto;

import static io.npukit.crypto.Host.FILE;
import static io.npukit.crypto.Host.NEW;
import static io.npukit.crypto.Host.OLD;
import static io.npukit.crypto.Host.PURPOSE;
import static io.npukit.crypto.Host.refused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutsideKeyTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();
  private Host host;
  private Path key;

  @BeforeEach
  void makeHost(@TempDir Path root) throws IOException {
    host = new Host(root);
    key = host.newKeyFile("root.key");
  }

  @Test
  void theStoreRemembersWhereItsKeyIs() throws Exception {
    withKey(key).store(FILE, OLD);
    host.vault().store(FILE, NEW);

    assertThat(host.vault().load(FILE)).contains(NEW);
    assertThat(host.vault().describe().rootKey().location()).isEqualTo("the key file " + key);
  }

  @Test
  void aCredentialIsFoundInEachUnitsFolderOrStoodInForByAFile() throws Exception {
    withCredentials(key.getParent()).rootKeyCredential("root.key").build().store(FILE, OLD);
    Path moved = Files.move(key.getParent(), host.root().resolve("another-unit"));

    assertThat(withCredentials(moved).build().load(FILE)).contains(OLD);
    assertThat(refused(Kind.ROOT_KEY_UNAVAILABLE, () -> host.vault().load(FILE)))
        .hasMessageContaining("CREDENTIALS_DIRECTORY");

    withKey(moved.resolve("root.key")).store(FILE, NEW);
    assertThat(withCredentials(moved).build().describe().rootKey().source())
        .isEqualTo(StoreInfo.Source.CREDENTIAL);
  }

  @Test
  void aWrongOrMissingKeyIsNotDamageAndChangesNothing() throws Exception {
    withKey(key).store(FILE, OLD);
    Host.spoil(host.primaryStore());
    Map<Path, String> before = host.snapshot();

    host.newKeyFile("root.key");
    assertThat(refused(Kind.ROOT_KEY_UNAVAILABLE, () -> host.vault().load(FILE)))
        .hasMessageContaining("not the key");
    refused(Kind.ROOT_KEY_UNAVAILABLE, () -> withKey(key).store(FILE, NEW));
    Files.delete(key);
    assertThat(refused(Kind.ROOT_KEY_UNAVAILABLE, () -> host.vault().load(FILE)))
        .hasMessageContaining("no such file");
    refused(Kind.ROOT_KEY_UNAVAILABLE, host.vault()::rotateRootKey);

    assertThat(host.snapshot()).isEqualTo(before);
  }

  @Test
  void anOlderCopyWithItsKeyOnDiskDoesNotStandInForAMissingKey() throws Exception {
    host.vault().store(FILE, OLD);
    byte[] older = Files.readAllBytes(host.backupStore());
    withKey(key).rotateRootKey();
    Host.put(host.backupStore(), older);
    Files.delete(key);
    Map<Path, String> before = host.snapshot();

    refused(Kind.ROOT_KEY_UNAVAILABLE, () -> host.vault().store(FILE, NEW));
    assertThat(host.snapshot()).isEqualTo(before);
  }

  @Test
  void onlyARotationChangesTheKeyAndNeverBackToTheDisk() throws Exception {
    host.vault().store(FILE, OLD);
    for (Path next : List.of(key, host.newKeyFile("second.key"))) {
      assertThat(refused(Kind.ROOT_KEY_UNAVAILABLE, () -> withKey(next).store(FILE, NEW)))
          .hasMessageContaining("Rotate the root key");
      refused(Kind.ROOT_KEY_UNAVAILABLE, withKey(next)::rotateMasterKey);

      withKey(next).rotateRootKey();
      log.take();
      host.vault().rotateRootKey();

      assertThat(log.take()).contains("stays the same");
      assertThat(host.vault().describe().rootKey().reference()).isEqualTo(next.toString());
    }
    Files.delete(key);
    assertThat(host.vault().load(FILE)).contains(OLD);
  }

  @Test
  void aTextKeyIsTheSameHoweverItWasSaved() throws Exception {
    withKey(key).store(FILE, OLD);
    String text = Files.readString(key).strip();
    for (String saved : List.of(text, text + "\r\n", "\ufeff" + text + "\n\n")) {
      Host.put(key, saved.getBytes(UTF_8));
      assertThat(host.vault().load(FILE)).contains(OLD);
    }
  }

  @Test
  void aBinaryKeyCountsEveryByte() throws Exception {
    byte[] bytes = new byte[32];
    new Random(1).nextBytes(bytes);
    bytes[31] = '\n';
    Host.put(key, bytes);
    withKey(key).store(FILE, OLD);

    assertThat(host.ring().root().key()).isEqualTo(Secret.copyOf(bytes));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 31, 4096})
  void aKeyOfTheWrongSizeMakesNoStore(int length) throws Exception {
    Host.put(key, ("k".repeat(length) + "\n").getBytes(US_ASCII));

    assertThat(refused(Kind.ROOT_KEY_UNAVAILABLE, () -> withKey(key).store(FILE, OLD)))
        .hasMessageContaining("32 to 4096 bytes");
    assertThat(host.primaryStore()).doesNotExist();
  }

  @Test
  void aKeyThatOthersCanReadIsWarnedOf() throws Exception {
    withKey(key).store(FILE, OLD);
    assertThat(log.take()).doesNotContain("Other users");
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("r--r--r--"));

    assertThat(host.vault().load(FILE)).contains(OLD);
    assertThat(log.take()).contains("Other users can read the root key " + key);
  }

  @Test
  void noSecretOrKeyReachesALogAMessageOrAFile() throws Exception {
    Vault vault = withKey(key);
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said);
    List<String> files = new ArrayList<>();
    // Sees temporary files too, as each is about to be renamed.
    Vault watched =
        host.builder()
            .rootKeyFile(key)
            .steps((step, path) -> files.addAll(host.snapshot().values()))
            .build();
    watched.store(FILE, OLD);
    watched.rotateRootKey();
    KeyRing ring = host.ring();
    out.println(List.of(OLD, ring, vault.describe(), vault.load(FILE)));
    refused(Kind.DAMAGED, () -> vault.open(PURPOSE, OLD.reveal())).printStackTrace(out);
    refused(Kind.WRONG_PURPOSE, () -> vault.open(PURPOSE, Files.readAllBytes(host.sealed())))
        .printStackTrace(out);
    Vault failing =
        host.builder()
            .steps(
                (step, path) -> {
                  throw new IOException("broken");
                })
            .build();
    refused(Kind.IO, () -> failing.store(FILE, OLD)).printStackTrace(out);
    Host.put(host.sealed(), OLD.reveal());
    out.println(vault.load(FILE));
    Host.put(host.sealed(), OLD.reveal());
    Host.put(host.sealedBackup(), OLD.reveal());
    refused(Kind.DAMAGED, () -> vault.load(FILE)).printStackTrace(out);
    Secret shortKey = Secret.ofUtf8("too-short-a-key-7c1d");
    for (Secret wrong : List.of(shortKey, Secret.ofUtf8(OLD.revealUtf8().repeat(2)))) {
      Host.put(key, wrong.reveal());
      refused(Kind.ROOT_KEY_UNAVAILABLE, vault::describe).printStackTrace(out);
    }
    String text = said + log.take();
    assertThat(text).contains("Repaired", "Rotated");
    assertThat(files).isNotEmpty();
    String written =
        String.join(
            "\n",
            files.stream()
                .distinct()
                .map(hex -> new String(HexFormat.of().parseHex(hex), ISO_8859_1))
                .toList());

    for (Secret secret :
        List.of(
            OLD,
            shortKey,
            ring.root().key(),
            ring.masters().get(0).key(),
            ring.masters().get(1).key())) {
      byte[] start = Arrays.copyOf(secret.reveal(), 12);
      assertThat(text + written)
          .doesNotContain(
              new String(start, ISO_8859_1),
              HexFormat.of().formatHex(start),
              Base64.getEncoder().encodeToString(start),
              Arrays.toString(start).replace("]", ""));
    }
  }

  private Vault withKey(Path file) {
    return host.builder().rootKeyFile(file).build();
  }

  private Vault.Builder withCredentials(Path folder) {
    return host.builder().environment(Map.of("CREDENTIALS_DIRECTORY", folder.toString()));
  }
}
