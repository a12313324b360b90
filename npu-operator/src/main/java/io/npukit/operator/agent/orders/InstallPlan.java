package io.npukit.operator.agent.orders;

import io.npukit.command.flags.UserText;
import io.npukit.operator.agent.facts.VendorInstall;
import io.npukit.operator.agent.memory.Install.Payload;
import io.npukit.operator.agent.memory.Install.Run;
import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.Host;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The {@code .run} packages that bring a host to the wanted driver, and how each is run.
 *
 * @param runs in order; none if all is right on disk
 * @param user who owns the driver's files and devices
 */
record InstallPlan(List<Run> runs, String user, String group) {
  private static final String USUAL_USER = "HwHiAiUser";

  static InstallPlan of(Host host, VendorInstall vendor, Driver wanted, boolean reinstall)
      throws IOException {
    Optional<Installed> present = vendor.driver();
    String user = account(vendor, "UserName");
    String group = account(vendor, "UserGroup");
    List<Run> runs = new ArrayList<>();
    if (reinstall
        || present.filter(it -> it.version().equalsIgnoreCase(wanted.version())).isEmpty()) {
      // An upgrade keeps the old rights, and takes no flag about them.
      boolean upgrade =
          present.isPresent()
              && vendor.files().exists(present.get().root() + "/tools/upgrade-tool")
              && (vendor.isForAll() || !wanted.installForAll());
      List<String> flags = flags(upgrade);
      if (!upgrade) {
        flags.addAll(List.of("--install-username=" + user, "--install-usergroup=" + group));
        if (wanted.installForAll() || vendor.isForAll() || user.equals("root")) {
          flags.add("--install-for-all");
        }
        if (!vendor.path().equals(VendorInstall.USUAL_PATH)) {
          flags.add("--install-path=" + host.argument(plain(vendor.path(), "/[\\w./-]+")));
        }
      }
      runs.add(run(Payload.DRIVER, wanted.version(), wanted.source(), flags));
    }
    String firmware = vendor.firmwareVersion();
    if (!wanted.firmwareVersion().isEmpty()
        && (reinstall || !firmware.equalsIgnoreCase(wanted.firmwareVersion()))) {
      // Firmware is flashed through a driver: the old one if there is one, or else the new.
      runs.add(
          present.isPresent() ? 0 : runs.size(),
          run(
              Payload.FIRMWARE,
              wanted.firmwareVersion(),
              wanted.firmwareSource(),
              flags(!firmware.isEmpty())));
    }
    return new InstallPlan(List.copyOf(runs), user, group);
  }

  /** Tells whether firmware is to be flashed through a driver that is then replaced. */
  boolean flashesFirst() {
    return runs.size() == 2 && runs.get(0).payload() == Payload.FIRMWARE;
  }

  /** Tells whether the driver's own package is among the runs. */
  static boolean hasDriver(List<Run> runs) {
    return runs.stream().anyMatch(run -> run.payload() == Payload.DRIVER);
  }

  /** Returns a source that an order must have. */
  static Source required(Optional<Source> source, String what) throws BlockedException {
    return source.orElseThrow(
        () ->
            new BlockedException(
                "NoPackage",
                "The order has no %s package. Give the pool one for this node.".formatted(what)));
  }

  private static Run run(
      Payload payload, String version, Optional<Source> source, List<String> flags)
      throws BlockedException {
    return new Run(payload, version, required(source, payload.word()).sha256(), List.copyOf(flags));
  }

  private static List<String> flags(boolean upgrade) {
    return new ArrayList<>(List.of("--nox11", upgrade ? "--upgrade" : "--full", "--quiet"));
  }

  private static String account(VendorInstall vendor, String key) throws BlockedException {
    String recorded = vendor.info().get(key);
    return recorded.isEmpty() ? USUAL_USER : plain(recorded, "\\w[\\w.-]*");
  }

  /** A self-extracting archive hands its arguments to a shell. */
  private static String plain(String value, String pattern) throws BlockedException {
    if (!value.matches(pattern)) {
      throw new BlockedException(
          "BadInstallRecord",
          "/etc/ascend_install.info has the value %s, which cannot be given to an installer. Correct it."
              .formatted(UserText.show(value)));
    }
    return value;
  }
}
