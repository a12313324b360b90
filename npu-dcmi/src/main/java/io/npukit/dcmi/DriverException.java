package io.npukit.dcmi;

import org.jspecify.annotations.Nullable;

/** The driver cannot be opened. The message names the path, the cause and the remedy. */
public final class DriverException extends Exception {
  /** Why the driver cannot be opened. */
  public enum Kind {
    /** No {@code libdcmi.so} exists in any place searched, as on a node without NPUs. */
    NOT_FOUND,
    /** The library exists, but someone other than a trusted owner could have replaced it. */
    UNTRUSTED,
    /** The library, one that it needs, or JNA's own native part does not load. */
    CANNOT_LOAD,
    /** The library loads, but its initialisation fails or hangs. */
    INIT_FAILED,
    /** The chips answer only to a newer interface, as the Ascend 950 does. */
    UNSUPPORTED_FAMILY
  }

  private final Kind kind;

  /** Creates an exception, as a stand-in for {@link Dcmi.Builder#open} would. */
  public DriverException(Kind kind, String message) {
    this(kind, message, null);
  }

  DriverException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** Returns why the driver cannot be opened. */
  public Kind kind() {
    return kind;
  }
}
