package io.npukit.dcmi;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;

/** Decides whether only root, or one other trusted user, could have put a library in place. */
record TrustRules(OptionalInt otherOwner) {
  private static final int TOO_DEEP = 20;
  private static final int MOST_LINKS = 40;
  private static final int WRITABLE_BY_GROUP_OR_OTHERS = 0b000_010_010;
  private static final int STICKY = 0b1_000_000_000;

  /**
   * Returns the real path, which is the one to load: a link could be turned after the check.
   *
   * @throws IOException if the path leads nowhere or cannot be inspected
   */
  Path check(Path library) throws DriverException, IOException {
    List<String> problems = new ArrayList<>();
    Path real = resolve(library, problems);
    if (!Files.isRegularFile(real)) {
      problems.add(real + " is not a regular file (mount the driver's folder, not the file)");
    }
    if (real.getNameCount() >= TOO_DEEP) {
      problems.add(
          "%s is %d levels deep (move it to under %d)"
              .formatted(real, real.getNameCount(), TOO_DEEP));
    }
    for (Path path = real; path != null; path = path.getParent()) {
      checkOwner(path, "chown", problems);
      checkMode(path, problems);
    }
    if (!problems.isEmpty()) {
      throw new DriverException(
          DriverException.Kind.UNTRUSTED,
          Text.oneLine("Refusing to load " + library + ": " + String.join("; ", problems) + "."));
    }
    return real;
  }

  /** Follows the path name by name, as the kernel does, so as to see every link on the way. */
  private Path resolve(Path library, List<String> problems) throws IOException {
    Deque<Path> names = new ArrayDeque<>();
    library.forEach(names::add);
    Path root = library.getFileSystem().getPath("/");
    Path current = root;
    int links = 0;
    while (!names.isEmpty()) {
      Path next = current.resolve(names.removeFirst()).normalize();
      if (!Files.isSymbolicLink(next)) {
        current = next;
        continue;
      }
      if (++links > MOST_LINKS) {
        throw new FileSystemException(library.toString(), null, "too many symbolic links");
      }
      checkOwner(next, "chown -h", problems);
      Path target = Files.readSymbolicLink(next);
      for (int i = target.getNameCount() - 1; i >= 0; i--) {
        names.addFirst(target.getName(i));
      }
      current = target.isAbsolute() ? root : current;
    }
    return current.toRealPath(LinkOption.NOFOLLOW_LINKS);
  }

  private void checkOwner(Path path, String command, List<String> problems) throws IOException {
    int owner = attribute(path, "unix:uid");
    if (owner != 0 && !otherOwner.equals(OptionalInt.of(owner))) {
      problems.add(
          "%s belongs to user %s, not root (run: %s root %s)"
              .formatted(path, Integer.toUnsignedString(owner), command, Text.shellWord(path)));
    }
  }

  private static void checkMode(Path path, List<String> problems) throws IOException {
    int mode = attribute(path, "unix:mode");
    if ((mode & WRITABLE_BY_GROUP_OR_OTHERS) != 0) {
      // A chmod would break a shared folder such as /tmp.
      String remedy =
          (mode & STICKY) != 0
              ? "move the library out of it"
              : "run: chmod go-w " + Text.shellWord(path);
      problems.add(path + " is writable by group or others (" + remedy + ")");
    }
  }

  private static int attribute(Path path, String name) throws IOException {
    return (Integer) Files.getAttribute(path, name, LinkOption.NOFOLLOW_LINKS);
  }
}
