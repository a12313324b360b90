package io.npukit.operator.precompiled;

import io.npukit.operator.host.Host;
import io.npukit.operator.host.HostTree;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads the current release's modules. It never unloads one: a chip does not survive that. */
record ModuleLoader(Host host) {
  private static final Logger LOG = LoggerFactory.getLogger(ModuleLoader.class);
  private static final Duration DEADLINE = Duration.ofMinutes(5);

  /** The vendor's modules of any release, whose names change with chip and version. */
  private static final Pattern ASCEND = Pattern.compile("(drv|ascend|asdrv)_.*|ts_agent");

  /** Says which release has begun to load: the format, the boot, its number and its version. */
  private static final String CLAIM = Releases.HOME + "/loading";

  /**
   * Loads what is missing, unless the kernel has modules of another release.
   *
   * @return whether the release's modules are now the ones in the kernel
   */
  boolean load(Releases.Release release) throws IOException {
    HostTree files = host.files();
    ModuleSet modules = ModuleSet.read(files.resolve(Releases.ROOT), Set.of());
    List<String> ours = modules.names();
    Set<String> loaded = loaded();
    String claim =
        "1 %s %d %s\n"
            .formatted(
                required("/proc/sys/kernel/random/boot_id").strip(),
                release.number(),
                release.manifest().version());
    if (!files.text(CLAIM).equals(Optional.of(claim))) {
      if (loaded.stream().anyMatch(name -> ours.contains(name) || ASCEND.matcher(name).matches())) {
        return false;
      }
      files.write(CLAIM, claim);
    }
    VendorFiles vendor = new VendorFiles(files);
    if (!loaded.containsAll(ours)) {
      vendor.recordStatus("incomplete", release.forAll());
      vendor.place();
      insert(modules, loaded);
      LOG.info("Loaded the {} modules of driver {}.", ours.size(), release.manifest().version());
    }
    vendor.recordStatus("complete", release.forAll());
    DeviceNodes.open(files, release.forAll());
    return true;
  }

  private void insert(ModuleSet modules, Set<String> loaded) throws IOException {
    for (String name : modules.kernelsOwn()) {
      if (!loaded.contains(name)) {
        run(name, "modprobe", name);
      }
    }
    for (KernelModule module : modules.inOrder()) {
      // A module may have the kernel load another.
      if (!loaded().contains(module.name())) {
        run(module.name(), "insmod", host.argument(host.files().hostPath(module.file())));
      }
    }
    Set<String> now = loaded();
    List<String> missing = modules.names().stream().filter(name -> !now.contains(name)).toList();
    if (!missing.isEmpty()) {
      throw new IOException(
          "The kernel does not list " + String.join(", ", missing) + " after insmod. See dmesg.");
    }
  }

  private void run(String module, String... command) throws IOException {
    Ran ran = host.run(DEADLINE, command);
    if (!ran.succeeded()) {
      throw new IOException(
          "%s of %s ended with status %d: %s. See dmesg on the node."
              .formatted(command[0], module, ran.status(), ran.lastWords()));
    }
  }

  private Set<String> loaded() throws IOException {
    return required("/proc/modules")
        .lines()
        .map(line -> line.split(" ", 2)[0])
        .collect(Collectors.toSet());
  }

  private String required(String path) throws IOException {
    return host.files()
        .text(path)
        .orElseThrow(() -> new IOException("The host has no " + path + ". Mount its /proc too."));
  }
}
