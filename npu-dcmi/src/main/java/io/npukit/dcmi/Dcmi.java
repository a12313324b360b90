package io.npukit.dcmi;

import java.time.Duration;

/** Opens the host's {@code libdcmi.so}. */
public final class Dcmi {
  private Dcmi() {}

  /** Returns a builder with the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** The settings for opening the driver. Not thread-safe. */
  public static final class Builder {
    private Builder() {}

    /** Sets the folders to search first; the default is the value of {@code LD_LIBRARY_PATH}. */
    public Builder libraryPath(String folders) {
      return this;
    }

    /** Trusts one more owner besides root, for work without root. */
    public Builder trustOwner(int uid) {
      return this;
    }

    /** Sets how long a query may take; the default is 2 seconds. */
    public Builder deadline(Duration deadline) {
      return this;
    }

    /** Finds, checks, loads and initialises the library. May be called again after a failure. */
    @SuppressWarnings("DoNotCallSuggester")
    public Driver open() throws DriverException {
      throw new DriverException(
          DriverException.Kind.CANNOT_LOAD, "This build has no binding to libdcmi.so yet.");
    }
  }
}
