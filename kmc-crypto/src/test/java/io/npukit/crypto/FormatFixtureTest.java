package io.npukit.crypto;

import static io.npukit.crypto.Host.FILE;
import static io.npukit.crypto.Host.PURPOSE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that format version 1 wrote. Every later release must open them; never write them anew. */
@ExtendWith(CapturedLog.class)
class FormatFixtureTest {
  private static final Path FIXTURES = Path.of("src/test/resources/key-store-format-1");
  private static final String STORED = "Test data: the stored file of format version 1.";
  private static final String BLOB = "Test data: sealed before the rotation.";

  @ParameterizedTest
  @ValueSource(strings = {"disk", "credential"})
  void theVaultOpensThem(String source, @TempDir Path root) throws Exception {
    Host host = new Host(root);
    Host.put(host.primaryStore(), fixture(source + ".keys"));
    Host.put(host.sealed(), fixture(source + ".sealed"));
    Vault vault =
        host.builder().environment(Map.of("CREDENTIALS_DIRECTORY", FIXTURES.toString())).build();

    assertThat(vault.load(FILE)).contains(Secret.ofUtf8(STORED));
    assertThat(vault.open(PURPOSE, fixture(source + ".blob"))).isEqualTo(Secret.ofUtf8(BLOB));
    assertThat(vault.describe().formatVersion()).isEqualTo(1);
    assertThat(vault.describe().rootKey().source().name()).isEqualToIgnoringCase(source);
  }

  /**
   * Follows the tables of docs/key-store.md with the JDK's ciphers and none of the vault's code.
   */
  @ParameterizedTest
  @ValueSource(strings = {"disk", "credential"})
  void theDocumentedFormatDecodesThem(String source) throws Exception {
    boolean onDisk = source.equals("disk");
    ByteBuffer store = frame(fixture(source + ".keys"), "NPUKIT-K");
    byte[] id = take(store, 16);
    assertThat(store.getLong()).isEqualTo(2);
    assertThat((int) store.get()).isEqualTo(onDisk ? 0 : 2);
    assertThat(take(store, store.getShort()))
        .asString(US_ASCII)
        .isEqualTo(onDisk ? "" : "test-root-key");
    long rootCreated = store.getLong();
    byte[] salt = take(store, 32);
    byte[] rootField = take(store, 32);
    assertThat((int) store.getShort()).isEqualTo(2);
    assertThat(List.of(rootCreated, store.getLong(), store.getLong()))
        .allMatch(seconds -> seconds > 1_700_000_000L && seconds < 2_000_000_000L);
    byte[] rootKey =
        onDisk
            ? rootField
            : new String(fixture("test-root-key"), US_ASCII).strip().getBytes(US_ASCII);
    if (!onDisk) {
      assertThat(rootField).isEqualTo(hkdf(rootKey, salt, "npukit key store 1 check"));
    }
    byte[] masters = decrypt(store, hkdf(rootKey, salt, "npukit key store 1 wrap"));
    assertThat(masters).hasSize(64);

    for (boolean stored : List.of(true, false)) {
      ByteBuffer sealed = frame(fixture(source + (stored ? ".sealed" : ".blob")), "NPUKIT-S");
      assertThat(take(sealed, 16)).isEqualTo(id);
      assertThat(sealed.getLong()).isEqualTo(stored ? 2 : 0);
      int version = sealed.getInt();
      assertThat(version).isEqualTo(stored ? 2 : 1);
      assertThat(take(sealed, sealed.get()))
          .asString(US_ASCII)
          .isEqualTo(stored ? "device-plugin/kubeconfig" : "test/blob");
      assertThat(decrypt(sealed, Arrays.copyOfRange(masters, 32 * (version - 1), 32 * version)))
          .asString(UTF_8)
          .isEqualTo(stored ? STORED : BLOB);
    }
  }

  private static byte[] fixture(String name) throws IOException {
    return Files.readAllBytes(FIXTURES.resolve(name));
  }

  private static ByteBuffer frame(byte[] file, String magic) throws GeneralSecurityException {
    byte[] body = Arrays.copyOf(file, file.length - 32);
    assertThat(file).endsWith(MessageDigest.getInstance("SHA-256").digest(body));
    ByteBuffer buffer = ByteBuffer.wrap(body);
    assertThat(take(buffer, 8)).asString(US_ASCII).isEqualTo(magic);
    assertThat((int) buffer.getShort()).isEqualTo(1);
    return buffer;
  }

  private static byte[] take(ByteBuffer buffer, int length) {
    byte[] bytes = new byte[length];
    buffer.get(bytes);
    return bytes;
  }

  private static byte[] decrypt(ByteBuffer buffer, byte[] key) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        Cipher.DECRYPT_MODE,
        new SecretKeySpec(key, "AES"),
        new GCMParameterSpec(128, take(buffer, 12)));
    cipher.updateAAD(buffer.slice(0, buffer.position()));
    return cipher.doFinal(take(buffer, buffer.remaining()));
  }

  private static byte[] hkdf(byte[] key, byte[] salt, String label)
      throws GeneralSecurityException {
    return hmac(hmac(salt, key), (label + "\1").getBytes(US_ASCII));
  }

  private static byte[] hmac(byte[] key, byte[] data) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(data);
  }
}
