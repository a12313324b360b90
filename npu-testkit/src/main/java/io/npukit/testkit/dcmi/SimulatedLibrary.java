package io.npukit.testkit.dcmi;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One installed copy of a simulated {@code libdcmi.so}, and the handle that makes it misbehave.
 *
 * <p>A child process loads it through {@link #environment()}; this JVM loads it from {@link
 * #directory()}. Every copy has its own state, even within one process.
 *
 * <p>A trigger appends a line to {@link #controlFile()}. It holds for every call that begins after
 * it returns, in processes that run now or start later. Chips are named by physical ID, and
 * functions by their C name. Thread-safe; triggers throw {@link IllegalArgumentException} for an
 * unknown chip or function and {@link UncheckedIOException} if the file cannot be written.
 */
public final class SimulatedLibrary implements AutoCloseable {
  /** In place of a chip: every chip, and the calls that name none. */
  public static final int ALL_CHIPS = -1;

  /** In place of a function: every function. */
  public static final String ALL_FUNCTIONS = "all";

  /** In place of a function: {@code dcmi_set_device_reset}, in band only. */
  public static final String IN_BAND_RESET = "dcmi_set_device_reset:in-band";

  /** In place of a function: {@code dcmi_set_device_reset}, out of band only. */
  public static final String OUT_OF_BAND_RESET = "dcmi_set_device_reset:out-of-band";

  /** In place of a function: {@code dcmi_get_device_info}, only when it describes one vNPU. */
  public static final String VNPU_QUERY = "dcmi_get_device_info:vnpu";

  /** In place of a function: {@code dcmi_get_device_info}, only for a vNPU's load. */
  public static final String VNPU_USAGE = "dcmi_get_device_info:vnpu-usage";

  /** In place of a function: {@code dcmi_get_device_info}, only for the 64-bit HCCS counters. */
  public static final String HCCS_COUNTERS_64 = "dcmi_get_device_info:hccs-64";

  /** In place of a function: {@code dcmi_get_device_info}, only for the 32-bit HCCS counters. */
  public static final String HCCS_COUNTERS_32 = "dcmi_get_device_info:hccs-32";

  /** In place of a function: {@code dcmi_get_device_info}, only for SIO errors. */
  public static final String SIO_ERRORS = "dcmi_get_device_info:sio";

  /** In place of a function: {@code dcmi_get_device_utilization_rate}, only for the AI cores. */
  public static final String AI_CORE_RATE = "dcmi_get_device_utilization_rate:ai-core";

  /**
   * In place of a function: {@code dcmi_get_device_utilization_rate}, only for the vector cores.
   */
  public static final String VECTOR_RATE = "dcmi_get_device_utilization_rate:vector";

  /** In place of a function: {@code dcmi_get_device_utilization_rate}, only for the whole chip. */
  public static final String OVERALL_RATE = "dcmi_get_device_utilization_rate:overall";

  /** In place of a function: {@code dcmi_get_device_utilization_rate}, only for the cube units. */
  public static final String CUBE_RATE = "dcmi_get_device_utilization_rate:cube";

  /** In place of a function: {@code dcmi_get_device_utilization_rate}, only for the HBM. */
  public static final String HBM_RATE = "dcmi_get_device_utilization_rate:hbm";

  /** For {@link #answer}: the temperature that {@code dcmi_get_device_hbm_info} reports. */
  public static final String HBM_CELSIUS = "dcmi_get_device_hbm_info:celsius";

  private static final List<String> USES =
      List.of(
          IN_BAND_RESET,
          OUT_OF_BAND_RESET,
          VNPU_QUERY,
          VNPU_USAGE,
          HCCS_COUNTERS_64,
          HCCS_COUNTERS_32,
          SIO_ERRORS,
          AI_CORE_RATE,
          VECTOR_RATE,
          OVERALL_RATE,
          CUBE_RATE,
          HBM_RATE,
          HBM_CELSIUS);
  private static final String LIBRARY = "libdcmi.so";
  private static final String CONTROL = "libdcmi.control";
  private static final String REPORT = "libdcmi.report";
  private static final int MAJOR = 2;

  private final SimulatedMachine machine;
  private final Path directory;
  private final boolean ownsDirectory;
  private final int owner;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable Path vnpuFiles;

  private SimulatedLibrary(SimulatedMachine machine, Path directory, boolean ownsDirectory)
      throws IOException {
    this.machine = machine;
    this.directory = directory;
    this.ownsDirectory = ownsDirectory;
    this.owner = (Integer) Files.getAttribute(directory.resolve(LIBRARY), "unix:uid");
  }

  /** Installs a library for one of {@link SimulatedMachine#names()}, with the defaults. */
  public static SimulatedLibrary create(String machine) throws IOException {
    return builder(machine).create();
  }

  /** Returns a builder for one of {@link SimulatedMachine#names()}. */
  public static Builder builder(String machine) {
    return builder(SimulatedMachine.named(machine));
  }

  /** Returns a builder for a machine of your own. */
  public static Builder builder(SimulatedMachine machine) {
    return new Builder(machine);
  }

  /** How to build the library and where to put it. Not thread-safe. */
  public static final class Builder {
    private final SimulatedMachine machine;
    private final SortedSet<String> omitted = new TreeSet<>();
    private List<String> compiler = List.of("gcc");
    private Path cache = Folders.defaultCache();
    private @Nullable Path directory;

    private Builder(SimulatedMachine machine) {
      this.machine = machine;
    }

    /** Leaves functions out of the library, as an older driver does. */
    public Builder omit(String... functions) {
      for (String function : functions) {
        omitted.add(known(function));
      }
      return this;
    }

    /** Sets the compiler and its first arguments; the default is {@code gcc}. */
    public Builder compiler(String... command) {
      compiler = List.of(command);
      return this;
    }

    /**
     * Sets the folder for compiled libraries and installed copies. The default is {@code
     * $NPUKIT_CACHE}, or else {@code ~/.cache/npukit}. Nothing under {@code /tmp} is trusted.
     */
    public Builder cache(Path folder) {
      cache = folder;
      return this;
    }

    /** Installs into this folder. Its three files work wherever they are copied together. */
    public Builder directory(Path folder) {
      directory = folder;
      return this;
    }

    /** Compiles the library, unless the cache has it, and installs a fresh copy. */
    public SimulatedLibrary create() throws IOException {
      Path compiled = LibraryCompiler.compile(compiler, omitted, cache);
      Path target =
          directory != null
              ? Folders.create(directory)
              : Folders.withMode(
                  Files.createTempDirectory(Folders.create(cache), "dcmi-"), "rwxr-xr-x");
      List<String> chips =
          machine.chips().stream()
              .sorted(Comparator.comparingInt(SimulatedChip::logicId))
              .flatMap(chip -> chip.commands().stream())
              .toList();
      Files.copy(compiled, target.resolve(LIBRARY), StandardCopyOption.REPLACE_EXISTING);
      Folders.withMode(target.resolve(LIBRARY), "rwxr-xr-x");
      Folders.withMode(Files.write(target.resolve(CONTROL), chips), "rw-r--r--");
      Folders.withMode(Files.writeString(target.resolve(REPORT), ""), "rw-r--r--");
      return new SimulatedLibrary(machine, target.toRealPath(), directory == null);
    }
  }

  /** Returns the machine that the library plays. */
  public SimulatedMachine machine() {
    return machine;
  }

  /** Returns the folder that holds the library and its control and report files. */
  public Path directory() {
    return directory;
  }

  /** Returns the path of {@code libdcmi.so}. */
  public Path library() {
    return directory.resolve(LIBRARY);
  }

  /** Returns the file to which triggers are appended, one to a line. */
  public Path controlFile() {
    return directory.resolve(CONTROL);
  }

  /** Returns the user ID that owns the library; unless it is 0, the loader must trust it. */
  public int owner() {
    return owner;
  }

  /** Returns the variables with which a child process finds the library first. */
  public Map<String, String> environment() {
    String inherited = System.getenv("LD_LIBRARY_PATH");
    boolean none = inherited == null || inherited.isEmpty();
    return Map.of("LD_LIBRARY_PATH", directory + (none ? "" : File.pathSeparator + inherited));
  }

  /** Makes a major fault active and sends its event. */
  public void raise(int chip, long code) {
    raise(chip, code, MAJOR);
  }

  /** Makes a fault active and sends its event. Severity is 0 (notice) to 3 (critical). */
  public void raise(int chip, long code, int severity) {
    send("raise " + fault(chip, code) + " " + severity);
  }

  /** Makes a fault active without an event, so that only polling finds it. */
  public void raiseQuietly(int chip, long code, int severity) {
    send("raise " + fault(chip, code) + " " + severity + " quiet");
  }

  /** Ends a fault and sends its event. */
  public void recover(int chip, long code) {
    send("recover " + fault(chip, code));
  }

  /** Ends a fault without an event. */
  public void recoverQuietly(int chip, long code) {
    send("recover " + fault(chip, code) + " quiet");
  }

  /** Sends an event for a fault that never becomes active. */
  public void oneOff(int chip, long code, int severity) {
    send("once " + fault(chip, code) + " " + severity);
  }

  /** Makes calls block until they are released. */
  public void hang(String function, int chip) {
    send("hang " + calls(function, chip));
  }

  /** Ends the hangs that the arguments cover, and lets their calls finish. */
  public void release(String function, int chip) {
    send("release " + calls(function, chip));
  }

  /** Makes calls return a code, such as -8005. */
  public void fail(String function, int chip, int code) {
    send("fail " + calls(function, chip) + " " + code);
  }

  /**
   * Makes calls succeed with this number as their main output: an ID, a count, a state or a
   * measurement in the driver's unit.
   */
  public void answer(String function, int chip, long value) {
    send("answer " + calls(function, chip) + " " + value);
  }

  /** Undoes each {@link #fail} and {@link #answer} that the arguments cover. */
  public void restore(String function, int chip) {
    send("restore " + calls(function, chip));
  }

  /** A lost chip stays in the card list, and queries that need the chip fail. */
  public void setLost(int chip, boolean lost) {
    send((lost ? "lose " : "return ") + known(chip));
  }

  /** The card of a booting chip is listed as -1 until it has booted and init has run again. */
  public void setBooting(int chip, boolean booting) {
    send((booting ? "booting " : "booted ") + known(chip));
  }

  /** A removed chip is lost at once, and vanishes at the next init, which shifts logic IDs. */
  public void setRemoved(int chip, boolean removed) {
    send((removed ? "remove " : "insert ") + known(chip));
  }

  /** Sets the state of the chip's RoCE link, without an event. */
  public void setLinkUp(int chip, boolean up) {
    send("link " + known(chip) + (up ? " up" : " down"));
  }

  /**
   * Gives the chip's RoCE port this IPv4 or IPv6 address and no other. At first it has
   * 192.168.0.(200 + physical ID). To make the query fail, {@link #fail} {@code
   * dcmi_get_device_ip}.
   */
  public void setDeviceIp(int chip, String address) {
    if (!address.matches("[0-9a-fA-F.:]+")) {
      throw new IllegalArgumentException("Expected an IP address, got \"" + address + "\"");
    }
    send("address " + known(chip) + " " + address);
  }

  /** Leaves the chip's RoCE port without an address. */
  public void removeDeviceIp(int chip) {
    send("address " + known(chip) + " none");
  }

  /**
   * Places an A3 chip, which at first is in server 3 of super pod 7; -1 stands for 0xffffffff. To
   * make the query fail, {@link #fail} {@code dcmi_get_device_info}, which also serves vNPUs.
   */
  public void setSuperPod(int chip, long superDeviceId, int superPodId, int serverIndex) {
    send("superpod " + known(chip) + " " + superDeviceId + " " + superPodId + " " + serverIndex);
  }

  /** Replaces the chip's processes with this many, up to 64. */
  public void setProcessCount(int chip, int count) {
    send("processes " + known(chip) + " " + count);
  }

  /** Adds a process to the chip, which can have 64. {@link #setProcessCount} with 0 ends them. */
  public void addProcess(int chip, int pid, long memoryBytes) {
    send("process " + known(chip) + " " + pid + " " + memoryBytes);
  }

  /** Replaces the chip's vNPUs with up to 32 of its smallest template, whether they fit or not. */
  public void setVnpuCount(int chip, int count) {
    changeVnpus("vnpus " + known(chip) + " " + count);
  }

  /**
   * Makes a vNPU by hand, as {@code npu-smi} does. IDs begin at 100 + 16 * chip. One that does not
   * fit is a {@link #violations violation}.
   */
  public void createVnpu(int chip, int id, String template) {
    List<String> templates = machine.templates(known(chip));
    if (!templates.contains(template)) {
      throw new IllegalArgumentException(
          "Chip %d has the templates %s, not %s".formatted(chip, templates, template));
    }
    int first = History.firstVnpuId(chip);
    if (id < first
        || id >= History.firstVnpuId(chip + 1)
        || vnpus().stream().anyMatch(vnpu -> vnpu.id() == id)) {
      throw new IllegalArgumentException(
          "vNPU %d exists or is not one of chip %d's IDs, which begin at %d"
              .formatted(id, chip, first));
    }
    changeVnpus("create " + chip + " " + id + " " + template);
  }

  /** Removes a vNPU by hand, even one that is in use. */
  public void destroyVnpu(int id) {
    changeVnpus("destroy " + existing(id));
  }

  /**
   * Marks a vNPU as used by a container, so that the driver refuses to destroy it, or as unused.
   */
  public void setVnpuUsed(int id, boolean used) {
    send((used ? "use " : "unuse ") + existing(id));
  }

  /** Forgets every vNPU, as a reboot without restore does. */
  public void forgetVnpus() {
    changeVnpus("forget");
  }

  /** Returns the vNPUs of all chips, whoever made them, in ascending order of ID. */
  public List<SimulatedVnpu> vnpus() {
    return History.read(controlFile(), machine).vnpus();
  }

  /** Keeps a plain file {@code vdavinciN} for each vNPU in this folder, which must exist. */
  public void placeVnpuFiles(Path folder) {
    vnpuFiles = folder;
    changeVnpus("nodes 0 " + folder.toAbsolutePath());
  }

  /**
   * Keeps a character device {@code vdavinciN}, with minor number N, for each vNPU. For a copy of
   * the library in a virtual machine: the process that loads it makes them, and must be root.
   *
   * @param folder as that process sees it, such as {@code /dev}
   */
  public void placeVnpuDevices(String folder, int major) {
    if (major < 1) {
      throw new IllegalArgumentException("The major number must be 1 or more, got " + major);
    }
    vnpuFiles = null;
    send("nodes " + major + " " + folder);
  }

  /** Returns the resets that have happened, oldest first. One that was refused is not listed. */
  public List<SimulatedReset> resets() {
    return History.read(controlFile(), machine).resets();
  }

  /**
   * Sets how long a chip, or {@link #ALL_CHIPS}, is not ready after a reset; at first, no time at
   * all. A shorter time applies to a boot that is under way too.
   */
  public void setBootTime(int chip, Duration time) {
    chipsOf(chip).forEach(each -> send("boottime " + each + " " + time.toMillis()));
  }

  /** Leaves a chip, or {@link #ALL_CHIPS}, not ready after a reset until {@link #setBootTime}. */
  public void neverBoot(int chip) {
    chipsOf(chip).forEach(each -> send("boottime " + each + " never"));
  }

  /** Makes resets leave this fault active on the chip. They clear any other, without an event. */
  public void surviveResets(int chip, long code) {
    send("survive " + fault(chip, code));
  }

  /** Makes every chip healthy, idle and whole, and every function work, without events. */
  public void reset() {
    changeVnpus("reset");
  }

  /** Records each call from now on, for {@link #callCount}. */
  public void trace() {
    send("trace");
  }

  /** Appends a line to the control file. One that makes no sense shows in {@link #violations}. */
  public void send(String command) {
    try {
      Files.writeString(controlFile(), command + "\n", StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot append to " + controlFile(), e);
    }
  }

  /** Returns how often the function was called since {@link #trace}, by all processes. */
  public int callCount(String function) {
    return reported("call " + known(function) + " ").size()
        + reported("call " + function + ":").size();
  }

  /** Returns how many calls began to hang and have not resumed, in all processes. */
  public int hungCalls() {
    int resumed = reported("resume ").size();
    return reported("hang ").size() - resumed;
  }

  /** Returns how many processes have subscribed to events so far. */
  public int subscriptions() {
    return reported("subscribed").size();
  }

  /** Returns each misuse that the library noticed, such as an init that overlapped a call. */
  public List<String> violations() {
    return reported("violation: ");
  }

  /** Releases hung calls, ends the library's thread and deletes the installed copy. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    send("finish");
    try {
      for (String file : List.of(LIBRARY, CONTROL, REPORT)) {
        Files.deleteIfExists(directory.resolve(file));
      }
      if (ownsDirectory) {
        Folders.delete(directory);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot delete the simulated library in " + directory, e);
    }
  }

  /** Updates the plain files itself, since no process may have the library loaded. */
  private synchronized void changeVnpus(String command) {
    Path folder = vnpuFiles;
    if (folder == null) {
      send(command);
      return;
    }
    List<Integer> before = vnpus().stream().map(SimulatedVnpu::id).toList();
    send(command);
    List<Integer> after = vnpus().stream().map(SimulatedVnpu::id).toList();
    try {
      for (int id : before) {
        if (!after.contains(id)) {
          Files.deleteIfExists(folder.resolve("vdavinci" + id));
        }
      }
      for (int id : after) {
        Files.writeString(folder.resolve("vdavinci" + id), "");
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot update the vNPUs' files in " + folder, e);
    }
  }

  private String existing(int id) {
    return vnpus().stream()
        .filter(vnpu -> vnpu.id() == id)
        .map(vnpu -> vnpu.chip() + " " + id)
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("There is no vNPU " + id));
  }

  private List<Integer> chipsOf(int chip) {
    return chip == ALL_CHIPS ? machine.physicalIds() : List.of(known(chip));
  }

  private List<String> reported(String prefix) {
    try {
      return Files.readAllLines(directory.resolve(REPORT)).stream()
          .filter(line -> line.startsWith(prefix))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + directory.resolve(REPORT), e);
    }
  }

  /** Takes a code written as an int literal too, which Java widens to a negative number. */
  private String fault(int chip, long code) {
    if (code < Integer.MIN_VALUE || code > 0xFFFF_FFFFL) {
      throw new IllegalArgumentException(
          "The driver's fault codes have 32 bits, got " + Long.toHexString(code));
    }
    return known(chip) + " " + Integer.toHexString((int) code);
  }

  private String calls(String function, int chip) {
    return (function.equals(ALL_FUNCTIONS) ? function : known(function))
        + " "
        + (chip == ALL_CHIPS ? "all" : Integer.toString(known(chip)));
  }

  private int known(int chip) {
    if (!machine.physicalIds().contains(chip)) {
      throw new IllegalArgumentException(
          "Machine %s has chips %s, not %d".formatted(machine.name(), machine.physicalIds(), chip));
    }
    return chip;
  }

  private static String known(String function) {
    if (USES.contains(function)) {
      return function;
    }
    if (!LibraryCompiler.exports(function)) {
      throw new IllegalArgumentException("The simulated library has no function " + function);
    }
    return function;
  }
}
