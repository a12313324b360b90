package io.npukit.crypto;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * The content of an opened key store.
 *
 * @param id the store's random name in hexadecimal, which sealed files repeat
 * @param masters the key of version n is at index n - 1
 */
record KeyRing(String id, long generation, Root root, List<Master> masters) {
  static final int ID_BYTES = 16;
  static final int MOST_MASTER_KEYS = 4096;

  record Root(RootKeyPlace place, Secret key, Instant created) {
    static Root onDisk() {
      return new Root(RootKeyPlace.DISK, newKey(), now());
    }

    static Root outside(RootKeyPlace place, Secret key) {
      return new Root(place, key, now());
    }
  }

  record Master(Secret key, Instant created) {}

  static KeyRing create(Root root) {
    return new KeyRing(HexFormat.of().formatHex(Primitives.random(ID_BYTES)), 0, root, List.of())
        .next(root);
  }

  boolean isFull() {
    return masters.size() == MOST_MASTER_KEYS;
  }

  /** Returns the next generation: under that root key, with a new master key if there is room. */
  KeyRing next(Root nextRoot) {
    List<Master> more = new ArrayList<>(masters);
    if (!isFull()) {
      more.add(new Master(newKey(), now()));
    }
    return new KeyRing(id, generation + 1, nextRoot, List.copyOf(more));
  }

  /** Tells whether rotations led from the other to this, so that replacing it loses no key. */
  boolean follows(KeyRing other) {
    return id.equals(other.id)
        && generation > other.generation
        && masters.size() >= other.masters.size()
        && masters.subList(0, other.masters.size()).equals(other.masters);
  }

  StoreInfo describe() {
    List<StoreInfo.MasterKey> keys = new ArrayList<>();
    for (Master master : masters) {
      keys.add(new StoreInfo.MasterKey(keys.size() + 1, master.created()));
    }
    return new StoreInfo(
        Envelope.VERSION,
        generation,
        new StoreInfo.RootKey(root.place().source(), root.place().reference(), root.created()),
        keys);
  }

  private static Secret newKey() {
    return Secret.copyOf(Primitives.random(Primitives.KEY_BYTES));
  }

  private static Instant now() {
    return Instant.ofEpochSecond(Math.max(0, Instant.now().getEpochSecond()));
  }
}
