package io.npukit.operator.agent.orders;

import io.npukit.command.flags.UserText;
import io.npukit.operator.agent.facts.Holders;
import io.npukit.operator.agent.facts.InfoFile;
import io.npukit.operator.agent.facts.Mounts;
import io.npukit.operator.agent.facts.SystemFacts;
import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.host.Host;
import io.npukit.operator.host.HostTree;
import io.npukit.operator.host.Room;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** What a host must be and have for the vendor's installer. Each check only reads. */
record HostChecks(Host host) {
  /** Families, as {@code ID} or {@code ID_LIKE} of os-release names them. */
  private static final Set<String> MUTABLE =
      Set.of(
          "debian",
          "ubuntu",
          "openeuler",
          "euleros",
          "hce",
          "rhel",
          "centos",
          "fedora",
          "kylin",
          "uos",
          "bclinux",
          "ctyunos",
          "culinux",
          "anolis",
          "sles",
          "suse");

  private static final Set<String> IMMUTABLE =
      Set.of(
          "coreos",
          "rhcos",
          "flatcar",
          "kubeos",
          "nestos",
          "talos",
          "bottlerocket",
          "cos",
          "ubuntu-core",
          "sle-micro",
          "sl-micro",
          "microos",
          "opensuse-microos");

  private static final List<String> DRIVER_TOOLS = List.of("gcc", "make", "lspci", "ifconfig");
  private static final String USE_PRECOMPILED = " Use the mode Precompiled or Preinstalled.";
  private static final int MOST_HOLDERS_NAMED = 10;

  void requireMutableSystem(String installPath) throws IOException {
    HostTree files = host.files();
    for (String path : List.of("/usr", "/etc", "/lib/modules", installPath)) {
      if (Mounts.isReadOnly(files, path)) {
        throw new BlockedException(
            "ImmutableOS",
            path + " is read-only, and the installer writes there." + USE_PRECOMPILED);
      }
    }
    InfoFile release = new SystemFacts(files).osRelease();
    String system = UserText.show(release.get("ID"));
    String names =
        String.join(" ", release.get("ID"), release.get("ID_LIKE"), release.get("VARIANT_ID"));
    List<String> words = List.of(names.toLowerCase(Locale.ROOT).split(" ", -1));
    if (files.exists("/run/ostree-booted") || words.stream().anyMatch(IMMUTABLE::contains)) {
      throw new BlockedException(
          "ImmutableOS", "The system " + system + " is immutable." + USE_PRECOMPILED);
    } else if (words.stream().noneMatch(MUTABLE::contains)) {
      throw new BlockedException(
          "UnsupportedOS",
          "HostInstall does not support the system " + system + "." + USE_PRECOMPILED);
    }
  }

  void requireTools(InstallPlan plan) throws IOException {
    List<String> tools = new ArrayList<>(Job.tools(host));
    if (InstallPlan.hasDriver(plan.runs())) {
      String headers = "/lib/modules/" + new SystemFacts(host.files()).kernel() + "/build";
      if (host.files().list(headers).isEmpty()) {
        throw new BlockedException(
            "MissingKernelHeaders",
            "The host has no " + headers + ". Install the headers of its running kernel.");
      }
      tools.addAll(DRIVER_TOOLS);
      tools.addAll(Accounts.tools(host, plan));
    }
    List<String> missing = new ArrayList<>();
    for (String tool : tools) {
      if (!host.has(tool)) {
        missing.add(tool);
      }
    }
    if (!missing.isEmpty()) {
      throw new BlockedException(
          "MissingTools", "The host lacks " + String.join(", ", missing) + ". Install them there.");
    }
  }

  void requireSpace(String hostPath, long bytes) throws IOException {
    Path existing = host.files().resolve(hostPath);
    while (!Files.exists(existing)) {
      existing = Objects.requireNonNull(existing.getParent());
    }
    if (Room.at(existing) < bytes) {
      throw new BlockedException(
          "NoDiskSpace",
          "The install needs %d MiB in %s, above the kubelet's threshold for evictions. Free some."
              .formatted(bytes >> 20, hostPath));
    }
  }

  void requireIdleDriver() throws IOException {
    List<String> holders = Holders.of(host.files());
    if (!holders.isEmpty()) {
      throw new BlockedException(
          "DriverBusy",
          "The driver is held by %s%s. The install begins once they have ended."
              .formatted(
                  String.join(
                      ", ", holders.subList(0, Math.min(holders.size(), MOST_HOLDERS_NAMED))),
                  holders.size() > MOST_HOLDERS_NAMED ? " and others" : ""));
    }
  }
}
