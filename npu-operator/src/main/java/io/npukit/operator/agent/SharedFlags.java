package io.npukit.operator.agent;

import io.npukit.command.accounts.Account;
import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagValues;
import io.npukit.operator.api.Codec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;

/** The flags that {@code agent}, {@code check} and {@code discover} share. */
final class SharedFlags {
  static final Flag HOST_ROOT =
      Flag.string("hostRoot", "DIR", "/", "The folder that holds the host's files");
  static final Flag OUTPUT = Flag.string("output", "FILE", "", "A file that gets the answer too");
  static final Flag TRUST_OWNER =
      Flag.string("trustOwner", "USER", "", "A user besides root who may own the driver's library");

  private SharedFlags() {}

  static Path hostRoot(FlagValues values) {
    Path root = values.givenPath(HOST_ROOT).orElse(Path.of("/"));
    if (!Files.isDirectory(root)) {
      values.reject(HOST_ROOT, "is no folder. Name the one that holds the host's files.");
    }
    return root.toAbsolutePath();
  }

  static OptionalInt trustedOwner(FlagValues values) {
    Optional<String> user = values.user(TRUST_OWNER);
    if (user.isEmpty()) {
      return OptionalInt.empty();
    } else if (Account.isId(user.get())) {
      return OptionalInt.of(Integer.parseInt(user.get()));
    }
    try {
      Optional<Account> account = Account.find(user.get(), Path.of("/etc/passwd"));
      if (account.isPresent()) {
        return OptionalInt.of(account.get().uid());
      }
      values.reject(TRUST_OWNER, "is not in /etc/passwd. Give the user's number.");
    } catch (IOException e) {
      values.reject(TRUST_OWNER, "cannot be looked up (" + e + "). Give the user's number.");
    }
    return OptionalInt.empty();
  }

  /** Writes in place, since a termination log is a mount of its own. */
  static void answer(Record answer, Optional<Path> output) throws IOException {
    String json = Codec.write(answer) + "\n";
    System.out.print(json);
    System.out.flush();
    if (output.isPresent()) {
      Files.writeString(output.get(), json);
    }
  }
}
