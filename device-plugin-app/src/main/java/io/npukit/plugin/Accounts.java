package io.npukit.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the user that {@code -trustOwner} names. */
final class Accounts {
  private Accounts() {}

  /** Returns the number itself, or the uid of that name in the password file. */
  static int uid(String user, Path passwordFile) throws IOException {
    if (isUid(user)) {
      return Integer.parseInt(user);
    }
    if (Files.isRegularFile(passwordFile)) {
      for (String line : Files.readAllLines(passwordFile, ISO_8859_1)) {
        String[] fields = line.split(":", -1);
        if (fields.length > 2 && fields[0].equals(user) && isUid(fields[2])) {
          return Integer.parseInt(fields[2]);
        }
      }
    }
    throw new IOException(
        "-trustOwner names \""
            + user
            + "\", who is not in "
            + passwordFile
            + ". Give the user's number instead, as `id -u` prints it.");
  }

  private static boolean isUid(String text) {
    return text.matches("[0-9]{1,10}") && Long.parseLong(text) <= Integer.MAX_VALUE;
  }
}
