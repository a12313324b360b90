package io.npukit.plugin.process;

import io.npukit.command.accounts.Account;
import io.npukit.dcmi.Dcmi;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the user that {@code -trustOwner} names. */
public final class Accounts {
  private Accounts() {}

  /** Returns the way to open the host's driver, whose library this user may own. */
  public static Dcmi.Builder trusting(
      Optional<String> user, Path hostRoot, Optional<Path> driverRoot) throws IOException {
    Dcmi.Builder dcmi = Dcmi.builder();
    driverRoot.ifPresent(root -> dcmi.driverRoot(Path.of(hostRoot.toString(), root.toString())));
    return user.isPresent() ? dcmi.trustOwner(uid(user.get(), Path.of("/etc/passwd"))) : dcmi;
  }

  /** Returns the number itself, or the uid of that name in the password file. */
  static int uid(String user, Path passwordFile) throws IOException {
    if (Account.isId(user)) {
      return Integer.parseInt(user);
    }
    Optional<Account> account = Account.find(user, passwordFile);
    if (account.isPresent()) {
      return account.get().uid();
    }
    throw new IOException(
        "-trustOwner names \""
            + user
            + "\", who is not in "
            + passwordFile
            + ". Give the user's number instead, as `id -u` prints it.");
  }
}
