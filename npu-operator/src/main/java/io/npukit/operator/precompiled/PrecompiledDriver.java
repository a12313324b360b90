package io.npukit.operator.precompiled;

import io.npukit.command.flags.UserText;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.api.HostReport.Result;
import io.npukit.operator.api.Mode;
import io.npukit.operator.host.Host;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** A node's precompiled driver. Not thread-safe, but {@link #installed} may run at any time. */
public final class PrecompiledDriver {
  /** The driver's tree on the host. */
  public static final String ROOT = Releases.ROOT;

  /**
   * What became of an install.
   *
   * @param result {@code BLOCKED} if the host's driver is as it was
   * @param problem present unless it has succeeded
   */
  public record Report(Result result, boolean rebootNeeded, Optional<Blocker> problem) {}

  private final Host host;
  private final Releases releases;
  private final VendorFiles vendor;

  /** Takes the node, and touches nothing. */
  public PrecompiledDriver(Host host) {
    this.host = host;
    this.releases = new Releases(host.files());
    this.vendor = new VendorFiles(host.files());
  }

  /** Returns the unpacked driver; empty if there is none, or if someone has installed another. */
  public Optional<Installed> installed() throws IOException {
    return current()
        .map(Releases.Release::manifest)
        .map(it -> new Installed(Mode.PRECOMPILED, it.version(), "", it.kernel(), ROOT));
  }

  /**
   * Returns what would stop an install. It unpacks the package on trial, and leaves the driver
   * alone.
   *
   * @param archive a file whose SHA-256 has been verified
   */
  public Optional<Blocker> preflight(Driver wanted, Machine machine, Path archive) {
    Optional<Blocker> blocker = stage(wanted, machine, archive);
    discardDraft();
    return blocker;
  }

  /**
   * Checks as {@link #preflight} does, switches to the package, and loads it if no other is loaded.
   */
  public Report install(Driver wanted, Machine machine, Path archive) {
    Optional<Blocker> blocker = stage(wanted, machine, archive);
    if (blocker.isPresent()) {
      discardDraft();
      return new Report(Result.BLOCKED, false, blocker);
    }
    String reason = "InstallFailed";
    try {
      releases.switchToDraft(wanted.installForAll());
      vendor.recordStatus("incomplete", wanted.installForAll());
      reason = "LoadFailed";
      boolean loaded = new ModuleLoader(host).load(releases.current().orElseThrow());
      return new Report(Result.SUCCEEDED, !loaded, Optional.empty());
    } catch (IOException e) {
      return new Report(Result.FAILED, false, blocker(reason, e));
    }
  }

  /**
   * Loads the installed driver after a boot, and gives new device nodes their mode. Call it before
   * each probe: with no such driver, or with all in place, it changes nothing and runs nothing.
   *
   * @param kernel the running one
   * @return why an installed driver is not the one in the kernel
   */
  public Optional<Blocker> load(String kernel) {
    try {
      Optional<Releases.Release> release = current();
      if (release.isEmpty()) {
        return Optional.empty();
      }
      Manifest manifest = release.get().manifest();
      if (!manifest.kernel().equals(kernel)) {
        return Optional.of(
            new Blocker(
                "WrongKernel",
                "The installed modules are for kernel %s, but the node runs %s. Give the pool a package for it."
                    .formatted(manifest.kernel(), kernel)));
      }
      return new ModuleLoader(host).load(release.get())
          ? Optional.empty()
          : Optional.of(
              new Blocker(
                  "RebootNeeded",
                  "Driver %s is installed, but the modules of an earlier install stay until a reboot."
                      .formatted(manifest.version())));
    } catch (IOException e) {
      return blocker("LoadFailed", e);
    }
  }

  private Optional<Releases.Release> current() throws IOException {
    return releases.isOurs() && vendor.foreignRoot(releases).isEmpty()
        ? releases.current()
        : Optional.empty();
  }

  private Optional<Blocker> stage(Driver wanted, Machine machine, Path archive) {
    try {
      Optional<String> foreign = vendor.foreignRoot(releases);
      if (foreign.isPresent()) {
        return Optional.of(
            new Blocker(
                "DriverConflict",
                "The host has a driver in %s that is not precompiled. Uninstall it, or choose the mode HostInstall or Preinstalled."
                    .formatted(UserText.show(foreign.get()))));
      }
      Manifest manifest = Archive.manifest(archive);
      Optional<Blocker> obstacle = vendor.obstacle();
      Optional<Blocker> blocker = manifest.misfit(wanted, machine).or(() -> obstacle);
      return blocker.isPresent() ? blocker : draft(manifest, archive);
    } catch (IOException e) {
      return blocker("CannotUnpack", e);
    }
  }

  private Optional<Blocker> draft(Manifest manifest, Path archive) throws IOException {
    long room = releases.makeRoom();
    if (room < manifest.bytes()) {
      return Optional.of(
          new Blocker(
              "NoSpace",
              "%s needs %d MiB, above the kubelet's threshold for evictions. Make room there."
                  .formatted(Releases.HOME, manifest.bytes() >> 20)));
    }
    Path tree = releases.draft(archive);
    TreeFacts.requireDriver(tree, manifest.version());
    ModuleSet modules = ModuleSet.read(tree, Set.of());
    modules.requireFit(manifest);
    for (String tool :
        modules.kernelsOwn().isEmpty() ? List.of("insmod") : List.of("insmod", "modprobe")) {
      if (!host.has(tool)) {
        return Optional.of(
            new Blocker("MissingTool", "The host has no " + tool + ". Add kmod to the system."));
      }
    }
    return Optional.empty();
  }

  private void discardDraft() {
    try {
      releases.discardDraft();
    } catch (IOException e) {
      LoggerFactory.getLogger(PrecompiledDriver.class)
          .warn("Cannot delete the unpacked package. The next install tries again.", e);
    }
  }

  private static Optional<Blocker> blocker(String reason, IOException failure) {
    // The JDK's message is often the path alone.
    String message =
        failure instanceof FileSystemException
            ? failure.toString()
            : String.valueOf(failure.getMessage());
    return Optional.of(new Blocker(reason, message));
  }
}
