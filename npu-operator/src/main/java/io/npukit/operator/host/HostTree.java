package io.npukit.operator.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.npukit.command.files.SmallFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The host's files. A host path is absolute, as the host sees it, and is followed as a chroot
 * would: neither {@code ..} nor a link leads out of the root. Thread-safe.
 */
public final class HostTree {
  /** The most that {@link #text} reads. */
  public static final int TEXT_LIMIT = 4 << 20;

  private static final int MOST_LINKS = 40;

  private final Path root;

  /** Takes the folder that stands for the host's {@code /}. */
  public HostTree(Path root) throws IOException {
    if (!Files.isDirectory(root)) {
      throw new IOException(root + " is no folder. Name the one that holds the host's files.");
    }
    this.root = root.toRealPath();
  }

  /** Returns the root's real path. */
  public Path root() {
    return root;
  }

  /** Returns where this process finds a host path, with no link left in it. It need not exist. */
  public Path resolve(String hostPath) throws IOException {
    return walk(hostPath, true);
  }

  /** As {@link #resolve}, but a link in the last place is not followed. */
  public Path entry(String hostPath) throws IOException {
    return walk(hostPath, false);
  }

  /** Returns the host path of what {@link #resolve} or {@link #entry} gave. */
  public String hostPath(Path resolved) {
    if (!resolved.normalize().startsWith(root)) {
      throw new IllegalArgumentException(resolved + " is outside " + root);
    }
    return "/" + root.relativize(resolved.normalize());
  }

  /** Tells whether a path leads to anything. */
  public boolean exists(String hostPath) throws IOException {
    return Files.exists(resolve(hostPath), NOFOLLOW_LINKS);
  }

  /** Returns the sorted names in a folder; none if there is no such folder. */
  public List<String> list(String hostPath) throws IOException {
    Path folder = resolve(hostPath);
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /**
   * Returns a file's bytes; empty if it does not exist.
   *
   * @throws IOException also if it is longer than the limit, or is no regular file
   */
  public Optional<byte[]> read(String hostPath, int limit) throws IOException {
    return SmallFiles.read(resolve(hostPath), limit);
  }

  /** Returns a file's text without a byte order mark; empty if it does not exist. */
  public Optional<String> text(String hostPath) throws IOException {
    return read(hostPath, TEXT_LIMIT).map(SmallFiles::text);
  }

  /** Makes a folder and its parents, and returns it resolved. */
  public Path makeFolder(String hostPath) throws IOException {
    return Files.createDirectories(resolve(hostPath));
  }

  /** As {@link #write(String, byte[])}, in UTF-8. */
  public void write(String hostPath, String text) throws IOException {
    write(hostPath, text.getBytes(UTF_8));
  }

  /**
   * Replaces a file, whole and synced, and makes its folder. It keeps its mode and owner; a new one
   * gets 0644. A link to it stays a link.
   */
  public void write(String hostPath, byte[] content) throws IOException {
    Path file = resolve(hostPath);
    Path draft = draftOf(file);
    Files.createFile(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try {
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
          channel.write(rest);
        }
        copyRights(file, draft);
        channel.force(true);
      }
      move(draft, file);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Makes a symbolic link, or turns it in one step. One that is right is left alone. */
  public void link(String hostPath, Path target) throws IOException {
    Path link = entry(hostPath);
    if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(target)) {
      Path draft = Files.createSymbolicLink(draftOf(link), target);
      try {
        move(draft, link);
      } finally {
        Files.deleteIfExists(draft);
      }
    }
  }

  /** Renames in one step, and syncs the new name. The content must be synced already. */
  public void rename(String from, String to) throws IOException {
    move(entry(from), entry(to));
  }

  /** Deletes a file, a link, or a folder with all in it, if it is there. No link is followed. */
  public void delete(String hostPath) throws IOException {
    Path entry = entry(hostPath);
    if (entry.equals(root)) {
      throw new IllegalArgumentException("The host's root cannot be deleted");
    }
    deleteTree(entry);
  }

  private static void deleteTree(Path entry) throws IOException {
    if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
      // Archives have folders that not even their owner may change.
      Files.setPosixFilePermissions(entry, PosixFilePermissions.fromString("rwx------"));
      try (Stream<Path> children = Files.list(entry)) {
        for (Path child : children.toList()) {
          deleteTree(child);
        }
      }
    }
    Files.deleteIfExists(entry);
  }

  private Path draftOf(Path file) throws IOException {
    if (file.equals(root)) {
      throw new IOException("The host's root cannot be replaced.");
    }
    Files.createDirectories(file.getParent());
    Path draft = file.resolveSibling("." + file.getFileName() + ".npukit-new");
    Files.deleteIfExists(draft);
    return draft;
  }

  private static void copyRights(Path file, Path draft) throws IOException {
    if (!Files.exists(file)) {
      Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
      return;
    }
    for (String attribute : List.of("unix:uid", "unix:gid", "unix:mode")) {
      Object value = Files.getAttribute(file, attribute);
      if (!value.equals(Files.getAttribute(draft, attribute))) {
        Files.setAttribute(draft, attribute, value);
      }
    }
  }

  private static void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel folder = FileChannel.open(to.getParent())) {
      folder.force(true);
    }
  }

  private Path walk(String hostPath, boolean followLast) throws IOException {
    if (!hostPath.startsWith("/") || hostPath.indexOf('\0') >= 0) {
      throw new IOException(
          "\"%s\" is no absolute path.".formatted(hostPath.replaceAll("\\p{Cntrl}", "?")));
    }
    Deque<String> names = new ArrayDeque<>();
    pushNames(hostPath, names);
    Path here = root;
    int links = 0;
    while (!names.isEmpty()) {
      String name = names.pop();
      if (name.equals("..")) {
        here = here.equals(root) ? root : here.resolve("..").normalize();
        continue;
      }
      Path next = child(here, name);
      if (!Files.isSymbolicLink(next) || (names.isEmpty() && !followLast)) {
        here = next;
      } else if (++links > MOST_LINKS) {
        throw new FileSystemException(hostPath, null, "too many symbolic links");
      } else {
        Path target = Files.readSymbolicLink(next);
        pushNames(target.toString(), names);
        here = target.isAbsolute() ? root : here;
      }
    }
    return here;
  }

  private static Path child(Path folder, String name) throws IOException {
    try {
      return folder.resolve(name);
    } catch (InvalidPathException e) {
      throw new IOException("Cannot use the name " + name + ": " + e.getReason() + ".", e);
    }
  }

  private static void pushNames(String path, Deque<String> names) {
    String[] parts = path.split("/", -1);
    for (int i = parts.length - 1; i >= 0; i--) {
      if (!parts[i].isEmpty() && !parts[i].equals(".")) {
        names.push(parts[i]);
      }
    }
  }
}
