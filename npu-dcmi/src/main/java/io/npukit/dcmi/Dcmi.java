package io.npukit.dcmi;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Opens the host's {@code libdcmi.so}.
 *
 * <pre>{@code
 * try (Driver driver = Dcmi.builder().open()) {
 *   System.out.println(driver.scan().describe());
 * }
 * }</pre>
 */
public final class Dcmi {
  private Dcmi() {}

  /** Returns a builder with the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** The settings for opening the driver. Not thread-safe. */
  public static final class Builder {
    private static final Duration LONGEST_DEADLINE = Duration.ofDays(1);

    private String libraryPath = Objects.requireNonNullElse(System.getenv("LD_LIBRARY_PATH"), "");
    private Optional<Path> driverRoot = Optional.empty();
    private OptionalInt trustedOwner = OptionalInt.empty();
    private Duration deadline = Duration.ofSeconds(2);
    private Duration initDeadline = Duration.ofSeconds(30);
    private Duration vnpuDeadline = Duration.ofSeconds(15);
    private Duration resetDeadline = Duration.ofMinutes(2);
    private Duration resetPause = Duration.ofSeconds(3);

    private Builder() {}

    /**
     * Sets the folders to search first, separated by colons; the default is the value of {@code
     * LD_LIBRARY_PATH}. The libraries that {@code libdcmi.so} itself needs are found by the
     * system's loader, which sees only the real variable.
     */
    public Builder libraryPath(String folders) {
      this.libraryPath = Objects.requireNonNull(folders, "folders");
      return this;
    }

    /**
     * Takes the library from this driver tree alone, in place of every search. The folder may be a
     * symbolic link. The libraries that it needs from the same tree are checked like it and loaded
     * first, so the system's loader finds them by their {@code SONAME}.
     */
    public Builder driverRoot(Path folder) {
      this.driverRoot = Optional.of(folder.toAbsolutePath());
      return this;
    }

    /** Trusts one more owner besides root, for work without root. A later call replaces it. */
    public Builder trustOwner(int uid) {
      if (uid < 0) {
        throw new IllegalArgumentException("User ID must be 0 or more, got " + uid);
      }
      this.trustedOwner = OptionalInt.of(uid);
      return this;
    }

    /** Sets how long a query may take; the default is 2 seconds. */
    public Builder deadline(Duration deadline) {
      this.deadline = checked(deadline);
      return this;
    }

    /** Sets how long initialising the driver may take; the default is 30 seconds. */
    public Builder initDeadline(Duration deadline) {
      this.initDeadline = checked(deadline);
      return this;
    }

    /** Sets how long creating or destroying a vNPU may take; the default is 15 seconds. */
    public Builder vnpuDeadline(Duration deadline) {
      this.vnpuDeadline = checked(deadline);
      return this;
    }

    /** Sets how long a reset may take, without the boot that follows; the default is 2 minutes. */
    public Builder resetDeadline(Duration deadline) {
      this.resetDeadline = checked(deadline);
      return this;
    }

    /** Sets the pause before an out-of-band reset's last step; the default is 3 seconds. */
    Builder resetPause(Duration pause) {
      this.resetPause = pause;
      return this;
    }

    /**
     * Finds, checks, loads and initialises the library.
     *
     * <p>May be called again and again until the driver works. A library is never unloaded, and all
     * drivers on one library share its threads and its one subscription to events.
     *
     * @throws DriverException with the path, the cause and the remedy
     */
    public Driver open() throws DriverException {
      Path file = locate();
      Optional<DriverTree> tree = tree();
      LoadedLibrary library =
          LoadedLibrary.at(file, tree.isPresent() ? tree.get().dependencies(file) : List.of());
      library.start(initDeadline);
      return new NativeDriver(
          library, new Timing(deadline, initDeadline, vnpuDeadline, resetDeadline, resetPause));
    }

    /**
     * Returns the real path of the library that {@link #open} would load, without loading it.
     *
     * @throws DriverException if there is none, or none that is trusted
     */
    public Path locate() throws DriverException {
      Optional<DriverTree> tree = tree();
      return tree.isPresent()
          ? tree.get().library()
          : LibrarySearch.onThisHost(new TrustRules(trustedOwner)).find(libraryPath);
    }

    private Optional<DriverTree> tree() {
      return driverRoot.map(root -> new DriverTree(root, new TrustRules(trustedOwner)));
    }

    private static Duration checked(Duration deadline) {
      if (deadline.isNegative() || deadline.isZero() || deadline.compareTo(LONGEST_DEADLINE) > 0) {
        throw new IllegalArgumentException(
            "A deadline must be above zero and at most a day, got " + deadline);
      }
      return deadline;
    }
  }
}
