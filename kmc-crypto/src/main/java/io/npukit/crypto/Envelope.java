package io.npukit.crypto;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.npukit.crypto.VaultException.Kind;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Arrays;

/**
 * The frame that every format version keeps: magic, version, body, SHA-256. The checksum is what
 * tells a newer version from a changed version byte, and damage from a wrong outside key.
 *
 * <p>An instance reads the fields of one frame. Its messages continue a sentence whose subject is
 * the file.
 */
final class Envelope {
  static final int VERSION = 1;
  private static final int MAGIC_BYTES = 8;
  private static final long YEAR_10000 = 253_402_300_800L;

  private final ByteBuffer body;

  private Envelope(ByteBuffer body) {
    this.body = body;
  }

  static boolean hasMagic(byte[] bytes, String magic) {
    return bytes.length >= MAGIC_BYTES && new String(bytes, 0, MAGIC_BYTES, US_ASCII).equals(magic);
  }

  /** Starts a header with room for that many bytes of fields. */
  static ByteBuffer start(String magic, int room) {
    return ByteBuffer.allocate(MAGIC_BYTES + Short.BYTES + room + Primitives.NONCE_BYTES)
        .put(magic.getBytes(US_ASCII))
        .putShort((short) VERSION);
  }

  /** Ends the header with a new nonce, and adds the ciphertext and the checksum. */
  static byte[] finish(ByteBuffer fields, byte[] key, byte[] plain) {
    byte[] nonce = Primitives.random(Primitives.NONCE_BYTES);
    fields.put(nonce);
    byte[] header = new byte[fields.position()];
    fields.get(0, header);
    byte[] encrypted = Primitives.encrypt(key, nonce, header, plain);
    int length = header.length + encrypted.length;
    byte[] bytes = new byte[length + Primitives.DIGEST_BYTES];
    ByteBuffer.wrap(bytes).put(header).put(encrypted).put(Primitives.sha256(bytes, length));
    return bytes;
  }

  static Envelope open(byte[] bytes, String magic) throws VaultException {
    int length = bytes.length - Primitives.DIGEST_BYTES;
    if (length < MAGIC_BYTES + Short.BYTES) {
      throw damaged("is cut short");
    }
    if (!hasMagic(bytes, magic)) {
      throw damaged("does not start with " + magic);
    }
    if (!MessageDigest.isEqual(
        Primitives.sha256(bytes, length), Arrays.copyOfRange(bytes, length, bytes.length))) {
      throw damaged("fails its checksum");
    }
    Envelope envelope = new Envelope(ByteBuffer.wrap(bytes, 0, length).position(MAGIC_BYTES));
    long version = envelope.number(2, 1, 0xffff);
    if (version > VERSION) {
      throw new VaultException(
          Kind.NEWER_FORMAT,
          "has format version " + version + ", and this release reads only version " + VERSION);
    }
    return envelope;
  }

  static VaultException damaged(String problem) {
    return new VaultException(Kind.DAMAGED, problem);
  }

  byte[] bytes(int length) throws VaultException {
    if (length > body.remaining()) {
      throw damaged("is cut short");
    }
    byte[] bytes = new byte[length];
    body.get(bytes);
    return bytes;
  }

  long number(int width, long least, long most) throws VaultException {
    long value = 0;
    for (byte next : bytes(width)) {
      value = (value << 8) | Byte.toUnsignedInt(next);
    }
    if (value < least || value > most) {
      throw damaged("has a field that is out of range");
    }
    return value;
  }

  String text(int lengthWidth) throws VaultException {
    return new String(bytes((int) number(lengthWidth, 0, 0xffff)), US_ASCII);
  }

  Instant time() throws VaultException {
    return Instant.ofEpochSecond(number(8, 0, YEAR_10000));
  }

  /** Reads the nonce and the rest. All before the ciphertext is authenticated with it. */
  byte[] decrypt(byte[] key) throws VaultException {
    byte[] nonce = bytes(Primitives.NONCE_BYTES);
    byte[] header = new byte[body.position()];
    body.get(0, header);
    return Primitives.decrypt(key, nonce, header, bytes(body.remaining()))
        .orElseThrow(() -> damaged("fails authentication"));
  }
}
