package io.npukit.testkit.host;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.dcmi.SimulatedMachine;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;

/**
 * A folder that stands for a host's {@code /}, for a program that installs drivers and reboots.
 *
 * <p>Its {@code systemctl}, {@code reboot}, {@code insmod} and the like are simulated: they act on
 * the folder alone, and note each call in the {@link #journal}. Any copy of the simulated {@code
 * libdcmi.so} inside it answers while the driver is loaded, with the loaded version, in every
 * process. The simulation's own files lie beside the folder.
 *
 * <p>Thread-safe. A file that cannot be written is an {@link java.io.UncheckedIOException}.
 */
public final class HostFolder implements AutoCloseable {
  /** The kernel of a host, unless another is chosen. */
  public static final String KERNEL = "5.15.0-119-generic";

  /** How long chips stay silent. */
  public enum Until {
    /** A reboot cures them, and so does {@link #heal}. */
    REBOOT,
    /** Only {@link #heal} cures them. */
    HEALED
  }

  private record Silence(int chips, Until until) {}

  private final SimulatedLibrary library;
  private final Tree state;
  private final Tree root;
  private final boolean immutable;
  private Optional<Silence> nextBoot = Optional.empty();

  HostFolder(SimulatedLibrary library, Tree state, Tree root, boolean immutable) {
    this.library = library;
    this.state = state;
    this.root = root;
    this.immutable = immutable;
  }

  /** Begins a host with one of {@link SimulatedMachine#names()}; {@code no-cards} has no NPU. */
  public static HostBuilder builder(String machine) {
    return new HostBuilder(SimulatedMachine.named(machine));
  }

  /** Returns the folder. */
  public Path root() {
    return root.top();
  }

  /** Returns where a path of the host, such as {@code /etc/passwd}, really is. */
  public Path path(String onHost) {
    return root.resolve(onHost);
  }

  /** Returns the text of one of the host's files, which is empty if there is none. */
  public String read(String onHost) {
    return root.read(onHost);
  }

  /** Writes one of the host's files, and any missing folder above it. */
  public Path write(String onHost, String text) {
    return root.write(onHost, text);
  }

  /** Returns the variables with which a command or a package runs on this host. */
  public Map<String, String> environment() {
    return Map.of(
        "PATH", path("usr/sbin") + ":" + path("usr/bin"), "NPUKIT_HOST_ROOT", root().toString());
  }

  /** Returns the handle for all other trouble with the chips. A reboot ends that trouble. */
  public SimulatedLibrary library() {
    return library;
  }

  /** Returns the kernel's boot ID. */
  public synchronized String bootId() {
    return read("proc/sys/kernel/random/boot_id").strip();
  }

  /** Sets when the host says that it booted. */
  public void setBootTime(Instant time) {
    write("proc/stat", "cpu  1 0 1 1 0 0 0 0 0 0\nbtime " + time.getEpochSecond() + "\n");
  }

  /** Returns the version of the driver that is loaded, whatever is on disk. */
  public Optional<String> loadedVersion() {
    return state
        .read("libdcmi.control")
        .lines()
        .filter(line -> line.startsWith("driver "))
        .reduce((earlier, later) -> later)
        .map(line -> line.substring("driver ".length()))
        .filter(version -> !version.equals("none"));
  }

  /** Tells whether a command or {@code /proc/sysrq-trigger} has asked to end this boot. */
  public boolean rebootRequested() {
    return state.has("reboot-requested") || read("proc/sysrq-trigger").contains("b");
  }

  /**
   * Begins a new boot; ending the host's processes is up to the caller. The modules are unloaded,
   * and a driver that a package installed comes up with the version on disk.
   */
  public void reboot() {
    rebootInto(read("proc/sys/kernel/osrelease").strip());
  }

  /** Does as {@link #reboot}, with another kernel. */
  public synchronized void rebootInto(String kernel) {
    write("proc/sys/kernel/osrelease", kernel + "\n");
    root.folder("lib/modules/" + kernel);
    if (!immutable) {
      write("lib/modules/" + kernel + "/build/Makefile", "");
    }
    write("proc/sysrq-trigger", "");
    state.write("containerd.toml", read("etc/containerd/config.toml"));
    Tree.run(
        "bash",
        "-ec",
        """
        state=$0 root=$0/host
        source "$state/kernel"
        rm -f "$state/reboot-requested"
        find "$root/run" "$root/tmp" ! -type d -delete
        : > "$root/run/containerd/containerd.sock"
        boot
        """,
        state.top().toString());
    Optional<Silence> silence = nextBoot;
    nextBoot = Optional.empty();
    silence.ifPresent(due -> silenceChips(due.chips(), due.until()));
    setBootTime(Instant.now());
    write("proc/sys/kernel/random/boot_id", UUID.randomUUID() + "\n");
  }

  /** Makes so many chips, or all if there are fewer, stop answering. They stay listed. */
  public synchronized void silenceChips(int chips, Until until) {
    library.machine().physicalIds().stream().limit(chips).forEach(id -> library.setLost(id, true));
    if (until == Until.HEALED) {
      silenceChipsFromNextBoot(chips, until);
    }
  }

  /** Does as {@link #silenceChips} when the host next boots. */
  public synchronized void silenceChipsFromNextBoot(int chips, Until until) {
    nextBoot = Optional.of(new Silence(chips, until));
  }

  /** Makes every chip answer, now and after a boot. */
  public synchronized void heal() {
    nextBoot = Optional.empty();
    library.machine().physicalIds().forEach(id -> library.setLost(id, false));
  }

  /**
   * While the gate is closed, a package waits between removing the old files and writing the new,
   * and notes {@code KIND-waiting VERSION} in the journal.
   */
  public void setGateClosed(boolean closed) {
    flag("gate", closed);
  }

  /**
   * Makes a simulated command fail, or work again. {@code driver-package}, {@code firmware-package}
   * and {@code runtime-package} make such packages fail midway on this host.
   */
  public void setFailing(String command, boolean failing) {
    flag("broken/" + command, failing);
  }

  /** Has a shell script of your own answer for the driver's {@code hccn_tool}. */
  public void setHccnTool(String script) {
    state.write("hccn_tool", script);
  }

  /** Makes containerd fail to restart while its configuration has this text. */
  public void setContainerdRefuses(String text) {
    state.write("containerd-refuses", text);
  }

  /** Returns the configuration that containerd last started with; empty while it is down. */
  public String runningContainerdConfig() {
    return state.read("containerd.toml");
  }

  /** Returns each call of a simulated command or package so far, with its arguments. */
  public List<String> journal() {
    return state.read("journal").lines().toList();
  }

  /** Returns the lines of the journal that begin so, such as with {@code driver-installed}. */
  public List<String> journal(String start) {
    return journal().stream().filter(line -> line.startsWith(start)).toList();
  }

  /** Returns every path of the host with its mode and a digest, but for those under the given. */
  public SortedMap<String, String> snapshot(String... except) {
    SortedMap<String, String> entries = root.listing();
    for (String folder : except) {
      entries.keySet().removeIf(path -> (path + "/").startsWith(folder + "/"));
    }
    return entries;
  }

  /** Deletes the host. */
  @Override
  public void close() {
    library.close();
  }

  private void flag(String name, boolean set) {
    if (set) {
      state.write(name, "");
    } else {
      state.remove(name);
    }
  }
}
