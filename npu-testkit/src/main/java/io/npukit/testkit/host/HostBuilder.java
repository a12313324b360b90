package io.npukit.testkit.host;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.dcmi.SimulatedMachine;
import java.time.Duration;
import java.time.Instant;

/** What a {@link HostFolder} begins as. By default: bare, mutable, Ubuntu 22.04 on x86-64. */
public final class HostBuilder {
  private final SimulatedMachine machine;
  private String kernel = HostFolder.KERNEL;
  private String arch = "x86_64";
  private String osRelease = "ID=ubuntu\nVERSION_ID=\"22.04\"\n";
  private boolean immutable;
  private boolean kunpeng;
  private String driverVersion = "";
  private String driverPrefix = "";

  HostBuilder(SimulatedMachine machine) {
    this.machine = machine;
  }

  /** Sets what {@code uname -r} gives. */
  public HostBuilder kernel(String release) {
    kernel = release;
    return this;
  }

  /** Makes it say that it is an ARM64 machine, with a Kunpeng's compression engine on the bus. */
  public HostBuilder kunpeng() {
    arch = "aarch64";
    kunpeng = true;
    return this;
  }

  /** Sets {@code ID} and {@code VERSION_ID} of {@code /etc/os-release}. */
  public HostBuilder os(String id, String version) {
    osRelease = "ID=\"%s\"\nVERSION_ID=\"%s\"\n".formatted(id, version);
    return this;
  }

  /**
   * Lists {@code /usr} and {@code /lib} as read-only, and leaves out the compiler and the kernel's
   * headers. Only the packages heed that list: compare {@link HostFolder#snapshot}s for the rest.
   */
  public HostBuilder immutable() {
    immutable = true;
    return this;
  }

  /** Gives it a loaded driver in {@code /usr/local/Ascend/driver}, which every boot loads. */
  public HostBuilder driver(String version) {
    return driver(version, "/usr/local/Ascend");
  }

  /** Does as {@link #driver(String)} under another prefix, such as {@code /var/lib/Ascend}. */
  public HostBuilder driver(String version, String prefix) {
    driverVersion = version;
    driverPrefix = prefix;
    return this;
  }

  /**
   * Creates the host, which has been up for a day, in {@link SimulatedLibrary}'s cache.
   *
   * @throws java.io.UncheckedIOException if it cannot be written
   */
  public HostFolder create() {
    SimulatedLibrary library = Tree.unchecked(() -> SimulatedLibrary.builder(machine).create());
    Tree state = new Tree(library.directory());
    Tree root = new Tree(state.folder("host"));
    HostLayout layout = new HostLayout(state, root);
    layout.hardware(machine);
    layout.system(arch, immutable);
    root.write("etc/os-release", osRelease);
    if (kunpeng) {
      layout.kunpengEngine();
    }
    if (!driverVersion.isEmpty()) {
      layout.preinstall(driverPrefix, driverVersion, kernel);
    }
    HostFolder host = new HostFolder(library, state, root, immutable);
    host.rebootInto(kernel);
    host.setBootTime(Instant.now().minus(Duration.ofDays(1)));
    return host;
  }
}
