package io.npukit.crypto;

import java.time.Instant;
import java.util.List;

/**
 * What a key store holds, without any secret.
 *
 * @param formatVersion the version of the file format
 * @param generation 1 for a new store, and one more for each rotation
 * @param rootKey where the root key is
 * @param masterKeys oldest first; the last one seals
 */
public record StoreInfo(
    int formatVersion, long generation, RootKey rootKey, List<MasterKey> masterKeys) {
  public StoreInfo {
    masterKeys = List.copyOf(masterKeys);
  }

  /** Returns the master key that seals. */
  public MasterKey currentMasterKey() {
    return masterKeys.get(masterKeys.size() - 1);
  }

  /** Where a root key can be. */
  public enum Source {
    /** In the key store itself. */
    DISK,
    /** In a key file. */
    FILE,
    /** In a systemd credential. */
    CREDENTIAL
  }

  /**
   * A root key.
   *
   * @param source where it is
   * @param reference the key file's path or the credential's name; empty for a key on disk
   * @param created when the store was made or its root key last rotated
   */
  public record RootKey(Source source, String reference, Instant created) {
    /** Returns the place in words, such as "the key file /run/npukit/root.key". */
    public String location() {
      return new RootKeyPlace(source, reference).toString();
    }
  }

  /**
   * A master key.
   *
   * @param version counts from 1
   * @param created when it was made
   */
  public record MasterKey(int version, Instant created) {}
}
