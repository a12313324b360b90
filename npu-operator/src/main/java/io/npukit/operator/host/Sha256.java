package io.npukit.operator.host;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The checksum of packages and of the files that the agent edits. */
public final class Sha256 {
  private Sha256() {}

  /** Returns an empty digest, for content that comes in parts. */
  public static MessageDigest start() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }

  /** Returns the checksum as {@code sha256sum} prints it. */
  public static String of(byte[] content) {
    return HexFormat.of().formatHex(start().digest(content));
  }
}
