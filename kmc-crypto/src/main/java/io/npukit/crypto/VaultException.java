package io.npukit.crypto;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** A failure of the vault. The message gives the cause and the remedy, and never a secret. */
public final class VaultException extends Exception {
  /** What went wrong. */
  public enum Kind {
    /** Both copies of the key store are missing. */
    NO_STORE,
    /** No copy is whole, or the bytes were sealed under keys that this store does not have. */
    DAMAGED,
    /** The outside root key is missing, unusable or not the one that the store uses. */
    ROOT_KEY_UNAVAILABLE,
    /** The bytes are whole, but were sealed for another purpose. */
    WRONG_PURPOSE,
    /** A later release wrote the file. */
    NEWER_FORMAT,
    /** The vendor's importer wrote the bytes. */
    VENDOR_FORMAT,
    /** A file could not be read, written or locked. */
    IO,
    /** The request is past a limit of size or number. Nothing was changed. */
    LIMIT
  }

  private final Kind kind;

  VaultException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  VaultException(Kind kind, String message, Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** Returns what went wrong. */
  public Kind kind() {
    return kind;
  }

  /** Returns the cause in words; the JDK's message is often the path alone. */
  static String explain(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return failure.getMessage() + ": permission denied";
    }
    if (failure instanceof NoSuchFileException) {
      return failure.getMessage() + ": no such file";
    }
    return Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }
}
