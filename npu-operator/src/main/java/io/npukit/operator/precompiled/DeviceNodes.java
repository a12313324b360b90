package io.npukit.operator.precompiled;

import io.npukit.command.accounts.Account;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Opens the chips' device nodes to their users, as the vendor's service does at boot. */
final class DeviceNodes {
  static final String USER = "HwHiAiUser";

  private static final Pattern NODE =
      Pattern.compile("davinci[0-9]+|davinci_manager|hisi_hdc|devmm_svm|dvpp_cmdlist");

  private DeviceNodes() {}

  static Optional<Account> owner(HostTree files) throws IOException {
    return files.exists("/etc/passwd")
        ? Account.find(USER, files.resolve("/etc/passwd"))
        : Optional.empty();
  }

  /** Changes only what differs. Nodes appear minutes after their modules, so call it again. */
  static void open(HostTree files, boolean forAll) throws IOException {
    Optional<Account> owner = owner(files);
    Set<PosixFilePermission> mode =
        PosixFilePermissions.fromString(forAll ? "rw-rw-rw-" : "rw-rw----");
    for (String name : files.list("/dev")) {
      Path node = files.entry("/dev/" + name);
      if (!NODE.matcher(name).matches() || Files.isSymbolicLink(node)) {
        continue;
      }
      if (!Files.getPosixFilePermissions(node).equals(mode)) {
        Files.setPosixFilePermissions(node, mode);
      }
      // Only root may give a file away.
      if (owner.isPresent() && Files.getAttribute(node, "unix:uid").equals(0)) {
        Files.setAttribute(node, "unix:gid", owner.get().gid());
        Files.setAttribute(node, "unix:uid", owner.get().uid());
      }
    }
  }
}
