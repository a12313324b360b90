package io.npukit.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that must not be printed. Immutable. It guards against a careless log line, not against a
 * heap dump: a JVM cannot reliably wipe its copies.
 */
public final class Secret {
  private final byte[] bytes;

  private Secret(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Holds a copy of the bytes. */
  public static Secret copyOf(byte[] bytes) {
    return new Secret(bytes.clone());
  }

  /** Holds the text as UTF-8. */
  public static Secret ofUtf8(String text) {
    return new Secret(text.getBytes(UTF_8));
  }

  /** Returns a copy of the bytes. */
  public byte[] reveal() {
    return bytes.clone();
  }

  /** Returns the bytes, read as UTF-8. */
  public String revealUtf8() {
    return new String(bytes, UTF_8);
  }

  int length() {
    return bytes.length;
  }

  /** Compares in a time that does not depend on where the two differ. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Secret secret && MessageDigest.isEqual(bytes, secret.bytes);
  }

  /** Is the same for all secrets, since hash codes get printed. */
  @Override
  public int hashCode() {
    return 1;
  }

  @Override
  public String toString() {
    return "Secret[redacted]";
  }
}
