package io.npukit.crypto;

import static io.npukit.crypto.Host.FILE;
import static io.npukit.crypto.Host.NEW;
import static io.npukit.crypto.Host.OLD;
import static io.npukit.crypto.Host.PURPOSE;
import static io.npukit.crypto.Host.SECOND_FILE;
import static io.npukit.crypto.Host.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.crypto.VaultException.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(CapturedLog.class)
class VaultTest {
  private Host host;
  private Vault vault;

  @BeforeEach
  void makeHost(@TempDir Path root) {
    host = new Host(root);
    vault = Vault.builder(root).build();
  }

  @Test
  void anotherVaultLoadsWhatWasStoredLast() throws Exception {
    vault.store(FILE, OLD);
    vault.store(FILE, NEW);

    assertThat(host.vault().load(FILE)).contains(NEW);
    assertThat(vault.paths(FILE)).containsExactly(host.sealed(), host.sealedBackup());
    assertThat(vault.open(FILE.purpose(), Files.readAllBytes(host.sealed()))).isEqualTo(NEW);
  }

  @Test
  void onlySealingCreatesAnything() throws Exception {
    assertThat(vault.load(FILE)).isEmpty();
    refused(Kind.NO_STORE, vault::describe);
    refused(Kind.NO_STORE, vault::rotateMasterKey);
    refused(Kind.NO_STORE, vault::rotateRootKey);

    assertThat(host.root()).isEmptyDirectory();
  }

  @Test
  void sealedBytesDifferEachTimeAndOpenOnlyForTheirPurposeAndStore(@TempDir Path otherRoot)
      throws Exception {
    byte[] sealed = vault.seal(PURPOSE, OLD);
    Vault other = new Host(otherRoot).vault();
    other.store(FILE, OLD);

    assertThat(vault.seal(PURPOSE, OLD)).isNotEqualTo(sealed);
    assertThat(Vault.isSealed(Arrays.copyOf(sealed, 8))).isTrue();
    assertThat(Vault.isSealed(OLD.reveal())).isFalse();
    assertThat(Vault.isSealed(new byte[0])).isFalse();
    assertThat(vault.open(PURPOSE, sealed)).isEqualTo(OLD);
    assertThat(refused(Kind.WRONG_PURPOSE, () -> vault.open(FILE.purpose(), sealed)))
        .hasMessageContaining("sealed for test/blob");
    assertThat(refused(Kind.DAMAGED, () -> other.open(PURPOSE, sealed)))
        .hasMessageContaining("another key store");
  }

  @Test
  void aFileCopiedFromAnotherComponentDoesNotLoad() throws Exception {
    vault.store(SECOND_FILE, OLD);
    Host.put(host.sealed(), Files.readAllBytes(vault.paths(SECOND_FILE).get(0)));

    refused(Kind.WRONG_PURPOSE, () -> vault.load(FILE));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRotationSealsEveryFileWithANewKeyAndKeepsTheOldOnes(boolean rootKey) throws Exception {
    vault.store(FILE, OLD);
    vault.store(SECOND_FILE, NEW);
    byte[] blob = vault.seal(PURPOSE, OLD);
    KeyRing before = host.ring();

    if (rootKey) {
      vault.rotateRootKey();
    } else {
      vault.rotateMasterKey();
    }

    assertThat(host.ring().root().key().equals(before.root().key())).isEqualTo(!rootKey);
    assertThat(vault.describe().masterKeys())
        .extracting(StoreInfo.MasterKey::version)
        .containsExactly(1, 2);
    assertThat(host.ring().masters().get(1).key()).isNotEqualTo(before.masters().get(0).key());
    for (SealedFile file : List.of(FILE, SECOND_FILE)) {
      for (Path copy : vault.paths(file)) {
        assertThat(
                refused(
                    Kind.DAMAGED,
                    () ->
                        SealedFormat.open(
                            before, file.purpose(), SealedFormat.check(Files.readAllBytes(copy)))))
            .hasMessageContaining("needs master key 2");
      }
    }
    assertThat(vault.load(FILE)).contains(OLD);
    assertThat(vault.load(SECOND_FILE)).contains(NEW);
    assertThat(vault.open(PURPOSE, blob)).isEqualTo(OLD);
  }

  @Test
  void aFullStoreRefusesAMasterKeyButStillChangesItsRootKey() throws Exception {
    vault.store(FILE, OLD);
    KeyRing ring = host.ring();
    while (!ring.isFull()) {
      ring = ring.next(ring.root());
    }
    Host.put(host.primaryStore(), KeyStoreFormat.encode(ring));

    assertThat(refused(Kind.LIMIT, vault::rotateMasterKey)).hasMessageContaining("4096");
    vault.rotateRootKey();

    assertThat(host.ring().root().key()).isNotEqualTo(ring.root().key());
    assertThat(vault.describe().currentMasterKey().version()).isEqualTo(4096);
    assertThat(vault.load(FILE)).contains(OLD);
  }

  @Test
  void secretsFromNoBytesToTheLimitAreStoredAndLargerOnesRefused() throws Exception {
    for (int size : List.of(0, Vault.MOST_SECRET_BYTES)) {
      Secret secret = Secret.copyOf(new byte[size]);
      host.vault().store(FILE, secret);
      assertThat(vault.load(FILE)).contains(secret);
    }
    Secret tooLarge = Secret.copyOf(new byte[Vault.MOST_SECRET_BYTES + 1]);

    refused(Kind.LIMIT, () -> vault.store(FILE, tooLarge));
    refused(Kind.LIMIT, () -> vault.seal(PURPOSE, tooLarge));
    assertThat(refused(Kind.DAMAGED, () -> vault.open(PURPOSE, new byte[17 << 20])))
        .hasMessageContaining("larger than");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", ".config", "kmc_primary_store", "a/b", "A", "a\n", "-a"})
  void aNameCannotLeaveItsFolder(String name) {
    assertThatIllegalArgumentException().isThrownBy(() -> new SealedFile(name, "a"));
    assertThatIllegalArgumentException().isThrownBy(() -> new SealedFile("a", name));
  }

  @Test
  void otherSettingsAreChecked() {
    assertThatIllegalArgumentException().isThrownBy(() -> new Purpose("a\nb"));
    assertThatIllegalArgumentException().isThrownBy(() -> new Purpose("a".repeat(256)));
    assertThatIllegalArgumentException().isThrownBy(() -> host.builder().rootKeyCredential("../a"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> host.builder().rootKeyFile(Path.of("a\nb")));
    assertThatIllegalArgumentException().isThrownBy(() -> host.builder().owner(-1, 0));
  }

  @Test
  void aSecretSharesNoBytesWithItsCaller() {
    byte[] bytes = {1, 2};
    Secret secret = Secret.copyOf(bytes);
    bytes[0] = 9;
    secret.reveal()[1] = 9;

    assertThat(secret.reveal()).containsExactly(1, 2);
    assertThat(secret).isNotEqualTo(Secret.copyOf(bytes));
  }
}
