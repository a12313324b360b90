package io.npukit.benchmarks.soak;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The user that the plugin runs as: {@code nobody} if we are root, and otherwise our own. */
record Account(boolean switches) {
  private static final int NOBODY = 65534;

  static Account unprivileged() throws IOException {
    return new Account(Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0));
  }

  /** Returns the command that runs the given one as this user, under the same process ID. */
  List<String> command(List<String> words) {
    Stream<String> setpriv =
        Stream.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups");
    return switches ? Stream.concat(setpriv, words.stream()).toList() : words;
  }

  /** Makes a file, or a folder with all in it, this user's. */
  void give(Path tree) throws IOException {
    if (switches) {
      try (Stream<Path> files = Files.walk(tree)) {
        for (Path file : files.toList()) {
          Files.setAttribute(file, "unix:uid", NOBODY, NOFOLLOW_LINKS);
        }
      }
    }
  }
}
