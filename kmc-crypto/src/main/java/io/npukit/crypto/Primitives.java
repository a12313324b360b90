package io.npukit.crypto;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.SecureRandom;
import java.util.Optional;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.modes.GCMModeCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** AES-256-GCM, SHA-256 and HKDF from Bouncy Castle's lightweight API, which needs no provider. */
final class Primitives {
  static final int KEY_BYTES = 32;
  static final int NONCE_BYTES = 12;
  static final int TAG_BYTES = 16;
  static final int DIGEST_BYTES = 32;

  private Primitives() {}

  static byte[] random(int length) {
    byte[] bytes = new byte[length];
    new SecureRandom().nextBytes(bytes);
    return bytes;
  }

  static byte[] sha256(byte[] bytes, int length) {
    SHA256Digest digest = new SHA256Digest();
    digest.update(bytes, 0, length);
    byte[] result = new byte[DIGEST_BYTES];
    digest.doFinal(result, 0);
    return result;
  }

  static byte[] derive(Secret key, byte[] salt, String label) {
    HKDFBytesGenerator generator = new HKDFBytesGenerator(new SHA256Digest());
    generator.init(new HKDFParameters(key.reveal(), salt, label.getBytes(US_ASCII)));
    byte[] result = new byte[KEY_BYTES];
    generator.generateBytes(result, 0, result.length);
    return result;
  }

  /** Returns the ciphertext, followed by its tag. */
  static byte[] encrypt(byte[] key, byte[] nonce, byte[] header, byte[] plain) {
    return gcm(true, key, nonce, header, plain).orElseThrow();
  }

  /** Returns nothing if the key is wrong or anything was changed. */
  static Optional<byte[]> decrypt(byte[] key, byte[] nonce, byte[] header, byte[] encrypted) {
    return gcm(false, key, nonce, header, encrypted);
  }

  private static Optional<byte[]> gcm(
      boolean encrypt, byte[] key, byte[] nonce, byte[] header, byte[] input) {
    GCMModeCipher cipher = GCMBlockCipher.newInstance(AESEngine.newInstance());
    cipher.init(encrypt, new AEADParameters(new KeyParameter(key), TAG_BYTES * 8, nonce, header));
    byte[] output = new byte[cipher.getOutputSize(input.length)];
    try {
      cipher.doFinal(output, cipher.processBytes(input, 0, input.length, output, 0));
      return Optional.of(output);
    } catch (InvalidCipherTextException e) {
      return Optional.empty();
    }
  }
}
