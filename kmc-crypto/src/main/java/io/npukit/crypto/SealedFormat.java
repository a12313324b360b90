package io.npukit.crypto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.npukit.crypto.VaultException.Kind;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Writes and reads sealed bytes. */
final class SealedFormat {
  static final String MAGIC = "NPUKIT-S";
  static final int MOST_BYTES = Vault.MOST_SECRET_BYTES + 1024;

  private static final String VENDOR_SEPARATOR = "</=--*^^||^^--*=/>";

  record Content(long generation, Secret secret) {}

  private SealedFormat() {}

  static byte[] seal(KeyRing ring, Purpose purpose, Content content) {
    byte[] name = purpose.name().getBytes(US_ASCII);
    int version = ring.masters().size();
    ByteBuffer header =
        Envelope.start(MAGIC, 32 + name.length)
            .put(HexFormat.of().parseHex(ring.id()))
            .putLong(content.generation())
            .putInt(version)
            .put((byte) name.length)
            .put(name);
    return Envelope.finish(
        header, ring.masters().get(version - 1).key().reveal(), content.secret().reveal());
  }

  /** Makes the checks that need no key. */
  static Envelope check(byte[] bytes) throws VaultException {
    if (bytes.length > MOST_BYTES) {
      throw Envelope.damaged("is larger than " + MOST_BYTES + " bytes");
    }
    if (!Envelope.hasMagic(bytes, MAGIC) && hasVendorTrailer(bytes)) {
      throw new VaultException(Kind.VENDOR_FORMAT, "is in the vendor's closed format");
    }
    return Envelope.open(bytes, MAGIC);
  }

  static Content open(KeyRing ring, Purpose purpose, Envelope envelope) throws VaultException {
    String id = HexFormat.of().formatHex(envelope.bytes(KeyRing.ID_BYTES));
    long generation = envelope.number(8, 0, Long.MAX_VALUE);
    int version = (int) envelope.number(4, 1, KeyRing.MOST_MASTER_KEYS);
    String sealedFor = envelope.text(1);
    if (!Purpose.isValid(sealedFor)) {
      throw Envelope.damaged("has no valid purpose");
    }
    if (!id.equals(ring.id())) {
      throw Envelope.damaged("was sealed with another key store, such as another node's");
    }
    if (version > ring.masters().size()) {
      throw Envelope.damaged("needs master key " + version + ", which is newer than the key store");
    }
    byte[] plain = envelope.decrypt(ring.masters().get(version - 1).key().reveal());
    if (!sealedFor.equals(purpose.name())) {
      throw new VaultException(
          Kind.WRONG_PURPOSE, "was sealed for " + sealedFor + ", not for " + purpose.name());
    }
    return new Content(generation, Secret.copyOf(plain));
  }

  private static boolean hasVendorTrailer(byte[] bytes) {
    int length = Math.min(bytes.length, 128);
    return new String(bytes, bytes.length - length, length, ISO_8859_1).contains(VENDOR_SEPARATOR);
  }
}
