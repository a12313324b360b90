package io.npukit.crypto.kubeconfig;

import io.npukit.crypto.VaultException;

/**
 * A KubeConfig cannot be used. The message gives the cause and the remedy. Neither it nor a cause
 * holds a secret, so both may be logged.
 */
public final class KubeConfigException extends Exception {
  /** What went wrong. */
  public enum Kind {
    /** The KubeConfig, or a file that it refers to, is unreadable, malformed or refused. */
    INVALID,
    /** The sealed copy cannot be written or opened. */
    STORE,
    /** The vendor's importer wrote the file. Only a new import helps. */
    VENDOR_FORMAT
  }

  private final Kind kind;

  KubeConfigException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  KubeConfigException(VaultException cause) {
    super(cause.getMessage(), cause);
    this.kind = cause.kind() == VaultException.Kind.VENDOR_FORMAT ? Kind.VENDOR_FORMAT : Kind.STORE;
  }

  /** Takes no cause, because the exceptions of parsers quote their input. */
  static KubeConfigException invalid(String message) {
    return new KubeConfigException(Kind.INVALID, message);
  }

  /** Returns what went wrong. */
  public Kind kind() {
    return kind;
  }
}
