package io.npukit.operator.agent.orders;

import io.npukit.command.flags.UserText;
import io.npukit.operator.agent.facts.InfoFile;
import io.npukit.operator.agent.facts.VendorInstall;
import io.npukit.operator.agent.memory.Install.Payload;
import io.npukit.operator.agent.memory.Install.Run;
import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.agent.packages.PackageCache;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode.Action;
import io.npukit.operator.api.NpuNode.Order;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.Host;
import io.npukit.operator.host.HostTree;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Finds out whether a {@code .run} install can succeed. It writes only in the agent's folder. */
record Preflight(Host host, PackageCache packages) {
  private static final String WORK = Names.AGENT_FOLDER + "/unpacked";
  private static final Duration DEADLINE = Duration.ofMinutes(10);

  /** A package is unpacked, its modules are built, and the result is copied. */
  private static final int GROWTH = 5;

  /**
   * Returns the plan; empty while a package is on its way.
   *
   * @throws BlockedException for the first thing that is wrong
   */
  Optional<InstallPlan> check(Order order, VendorInstall vendor) throws IOException {
    Driver wanted = order.driver();
    InstallPlan plan = InstallPlan.of(host, vendor, wanted, order.reinstall());
    if (plan.runs().isEmpty()) {
      return Optional.of(plan);
    }
    HostChecks checks = new HostChecks(host);
    checks.requireMutableSystem(vendor.path());
    checks.requireTools(plan);
    boolean here = true;
    for (Run run : plan.runs()) {
      Optional<Source> source =
          run.payload() == Payload.DRIVER ? wanted.source() : wanted.firmwareSource();
      here &= packages.request(source.orElseThrow());
    }
    if (!here) {
      return Optional.empty();
    }
    if (order.action() == Action.INSTALL) {
      // Before the costly part, which would otherwise be repeated for as long as a holder stays.
      checks.requireIdleDriver();
    }
    String root = vendor.driver().map(Installed::root).orElse(vendor.path() + "/driver");
    InfoFile driver = InfoFile.read(host.files(), root + "/version.info");
    for (Run run : plan.runs()) {
      String file = packages.verified(run.sha256());
      long needed = GROWTH * Files.size(host.files().resolve(file));
      checks.requireSpace(Names.AGENT_FOLDER, needed);
      checks.requireSpace(vendor.path(), needed);
      InfoFile described = inspect(run, file);
      driver = run.payload() == Payload.DRIVER ? described : driver;
    }
    requireFit(
        driver,
        wanted.firmwareVersion().isEmpty() ? vendor.firmwareVersion() : wanted.firmwareVersion());
    return Optional.of(plan);
  }

  private static void requireFit(InfoFile driver, String firmware) throws BlockedException {
    String ranges = driver.get("compatible_version_fw");
    if (FirmwareRange.excludes(ranges, firmware)) {
      throw new BlockedException(
          "FirmwareIncompatible",
          "Driver %s needs firmware in %s, not %s. Give the pool a firmware in that range."
              .formatted(
                  UserText.show(driver.get("Version")),
                  UserText.show(ranges),
                  UserText.show(firmware)));
    }
  }

  private InfoFile inspect(Run run, String file) throws IOException {
    HostTree files = host.files();
    String word = run.payload().word();
    // An agent that was killed may have left a process that still writes to its own folder.
    String folder = WORK + "/" + UUID.randomUUID();
    files.delete(WORK);
    files.makeFolder(WORK);
    try {
      call(word, file, "--check");
      call(word, file, "--noexec", "--extract=" + host.argument(folder));
      InfoFile info =
          InfoFile.read(files, folder + "/" + word + "/version.info", folder + "/version.info");
      String version = info.get("Version");
      if (!version.equalsIgnoreCase(run.version()) || version.isEmpty()) {
        throw new BlockedException(
            "WrongPackage",
            "The package holds %s, and %s is wanted. Correct the pool's version or package."
                .formatted(
                    version.isEmpty() ? "no " + word : word + " " + UserText.show(version),
                    UserText.show(run.version())));
      }
      return info;
    } finally {
      files.delete(WORK);
    }
  }

  private void call(String word, String file, String... flags) throws IOException {
    List<String> command = new ArrayList<>(List.of("bash", host.argument(file), "--nox11"));
    command.addAll(List.of(flags));
    Ran ran = host.run(DEADLINE, command, Map.of("TMPDIR", host.argument(WORK)));
    if (!ran.succeeded()) {
      throw new BlockedException(
          "PackageDamaged",
          "The %s package ends with status %d on %s. Download it anew, and correct its sha256."
              .formatted(word, ran.status(), flags[0]),
          ran.lastWords());
    }
  }
}
