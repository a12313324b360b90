package io.npukit.command.accounts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.npukit.command.files.SmallFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The numbers of a user and of that user's primary group. */
public record Account(int uid, int gid) {
  private static final int MOST_BYTES = 4 << 20;

  /** Looks the name up in a file like /etc/passwd; empty if the name or the file is not there. */
  public static Optional<Account> find(String name, Path passwordFile) throws IOException {
    byte[] content = SmallFiles.read(passwordFile, MOST_BYTES).orElse(new byte[0]);
    for (String line : new String(content, ISO_8859_1).lines().toList()) {
      String[] fields = line.split(":", -1);
      if (fields.length > 3 && fields[0].equals(name) && isId(fields[2]) && isId(fields[3])) {
        return Optional.of(new Account(Integer.parseInt(fields[2]), Integer.parseInt(fields[3])));
      }
    }
    return Optional.empty();
  }

  /** Whether the text is the number of a user or group. */
  public static boolean isId(String text) {
    return text.matches("[0-9]{1,10}") && Long.parseLong(text) <= Integer.MAX_VALUE;
  }
}
