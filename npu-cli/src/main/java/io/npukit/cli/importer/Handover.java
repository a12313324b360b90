package io.npukit.cli.importer;

import io.npukit.command.accounts.Account;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What root checks before it gives the store to the service's user. */
final class Handover {
  private static final int ROOT = 0;

  private Handover() {}

  static List<Path> vendorKeyStores(Path hostRoot) {
    return Stream.of("kmc_primary_store/master.ks", ".config/backup.ks")
        .map(hostRoot.resolve("etc/mindx-dl")::resolve)
        .filter(Files::isRegularFile)
        .toList();
  }

  /**
   * Returns a warning if the owner may be unable to read the root key.
   *
   * @throws Failure if taking over the folders would lock the vendor's components out of their keys
   */
  static Optional<String> check(Path hostRoot, Optional<Path> rootKeyFile, Account owner)
      throws Failure {
    for (Path keyStore : vendorKeyStores(hostRoot)) {
      int uid = uidOf(keyStore).orElse(ROOT);
      if (uid != ROOT && uid != owner.uid()) {
        throw new Failure(
            ("The vendor's %s belongs to uid %d, and giving its folder to uid %d would lock that"
                    + " user out. List hwMindX with uid %d in /etc/passwd, or move the file aside.")
                .formatted(keyStore, uid, owner.uid(), uid));
      }
    }
    return rootKeyFile
        .filter(key -> uidOf(key).filter(uid -> uid != owner.uid()).isPresent())
        .map(
            key ->
                "A plugin that runs as uid %d must be able to read the root key: chown %d %s"
                    .formatted(owner.uid(), owner.uid(), key));
  }

  private static Optional<Integer> uidOf(Path file) {
    try {
      return Optional.of((Integer) Files.getAttribute(file, "unix:uid"));
    } catch (IOException reportedByWhoeverOpensIt) {
      return Optional.empty();
    }
  }
}
