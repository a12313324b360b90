package io.npukit.crypto;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.npukit.crypto.StoreInfo.Source;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Writes and reads the bytes of a key store. An instance is one that is parsed but still locked.
 */
final class KeyStoreFormat {
  static final int MOST_BYTES = 1 << 20;

  private static final String MAGIC = "NPUKIT-K";
  private static final String WRAP_LABEL = "npukit key store 1 wrap";
  private static final String CHECK_LABEL = "npukit key store 1 check";
  private static final int SALT_BYTES = 32;
  private static final List<Source> SOURCE_CODES =
      List.of(Source.DISK, Source.FILE, Source.CREDENTIAL);

  /** Finds the outside root key that a store refers to. */
  interface OutsideKeys {
    Secret find(KeyStoreFormat store) throws VaultException;
  }

  final String id;
  final long generation;
  final RootKeyPlace place;
  private final Envelope envelope;
  private final Instant rootCreated;
  private final byte[] salt;

  /** The root key if it is on disk, or else its check value. */
  private final byte[] rootField;

  KeyStoreFormat(byte[] bytes) throws VaultException {
    envelope = Envelope.open(bytes, MAGIC);
    id = HexFormat.of().formatHex(envelope.bytes(KeyRing.ID_BYTES));
    generation = envelope.number(8, 1, Long.MAX_VALUE);
    place = new RootKeyPlace(SOURCE_CODES.get((int) envelope.number(1, 0, 2)), envelope.text(2));
    if (!place.isValid()) {
      throw Envelope.damaged("has no valid reference to its root key");
    }
    rootCreated = envelope.time();
    salt = envelope.bytes(SALT_BYTES);
    rootField = envelope.bytes(Primitives.KEY_BYTES);
  }

  static byte[] encode(KeyRing ring) {
    KeyRing.Root root = ring.root();
    byte[] reference = root.place().reference().getBytes(US_ASCII);
    byte[] salt = Primitives.random(SALT_BYTES);
    int count = ring.masters().size();
    ByteBuffer header =
        Envelope.start(MAGIC, 128 + reference.length + count * Long.BYTES)
            .put(HexFormat.of().parseHex(ring.id()))
            .putLong(ring.generation())
            .put((byte) SOURCE_CODES.indexOf(root.place().source()))
            .putShort((short) reference.length)
            .put(reference)
            .putLong(root.created().getEpochSecond())
            .put(salt)
            .put(
                root.place().isOutside()
                    ? Primitives.derive(root.key(), salt, CHECK_LABEL)
                    : root.key().reveal())
            .putShort((short) count);
    byte[] keys = new byte[count * Primitives.KEY_BYTES];
    ByteBuffer nextKey = ByteBuffer.wrap(keys);
    for (KeyRing.Master master : ring.masters()) {
      header.putLong(master.created().getEpochSecond());
      nextKey.put(master.key().reveal());
    }
    return Envelope.finish(header, Primitives.derive(root.key(), salt, WRAP_LABEL), keys);
  }

  boolean fits(Secret outsideKey) {
    return MessageDigest.isEqual(rootField, Primitives.derive(outsideKey, salt, CHECK_LABEL));
  }

  /** Reads the rest of the bytes, so it can be called once. */
  KeyRing unlock(OutsideKeys outsideKeys) throws VaultException {
    List<Instant> created = new ArrayList<>();
    for (long left = envelope.number(2, 1, KeyRing.MOST_MASTER_KEYS); left > 0; left--) {
      created.add(envelope.time());
    }
    Secret rootKey = place.isOutside() ? outsideKeys.find(this) : Secret.copyOf(rootField);
    ByteBuffer keys =
        ByteBuffer.wrap(envelope.decrypt(Primitives.derive(rootKey, salt, WRAP_LABEL)));
    if (keys.remaining() != created.size() * Primitives.KEY_BYTES) {
      throw Envelope.damaged("holds another number of keys than it lists");
    }
    List<KeyRing.Master> masters = new ArrayList<>();
    for (Instant time : created) {
      byte[] key = new byte[Primitives.KEY_BYTES];
      keys.get(key);
      masters.add(new KeyRing.Master(Secret.copyOf(key), time));
    }
    return new KeyRing(
        id, generation, new KeyRing.Root(place, rootKey, rootCreated), List.copyOf(masters));
  }
}
