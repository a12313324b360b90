package io.npukit.cli.importer;

import static io.npukit.command.flags.UserText.show;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Who runs the command, and where.
 *
 * @param uid the effective one
 */
record Caller(long uid, String user, String host, Map<String, String> environment) {
  /** Asks the kernel, since the JDK would look the host's name up in DNS. */
  static Caller ofThisProcess() throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1)) {
      if (line.startsWith("Uid:")) {
        return new Caller(
            Long.parseLong(line.split("\\s+", -1)[2]),
            System.getProperty("user.name", "?"),
            Files.readString(Path.of("/proc/sys/kernel/hostname"), ISO_8859_1).strip(),
            System.getenv());
      }
    }
    throw new IOException("/proc/self/status names no user");
  }

  boolean isRoot() {
    return uid == 0;
  }

  /** For the log. */
  String describe() {
    String sudo = environment.get("SUDO_USER");
    String login =
        environment.getOrDefault("SSH_CONNECTION", environment.getOrDefault("SSH_CLIENT", ""));
    return "user %s (uid %s%s) on host %s, login address %s"
        .formatted(
            show(user),
            uid,
            sudo == null ? "" : ", through sudo by " + show(sudo),
            show(host),
            login.isBlank() ? "unknown" : show(login.strip().split(" ", -1)[0]));
  }
}
