package io.npukit.kubelet;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Our claim to a name in one of the kubelet's folders. Not thread-safe.
 *
 * <p>A socket is bound in a private folder and then renamed. So nobody can reach it before its mode
 * is set, and Netty, which deletes the path it bound when it closes, cannot delete a successor's.
 */
final class SocketName {
  private static final Logger LOG = LoggerFactory.getLogger(DevicePluginServer.class);
  private static final int ROOT = 0;

  private final Path folder;
  private final Path path;
  private @Nullable FileIdentity ours;
  private @Nullable FileIdentity described;
  private String holder = "";
  private boolean warnedOfOwner;

  SocketName(Path folder, String name) {
    this.folder = folder;
    this.path = folder.resolve(name);
  }

  /** Starts a server on a path. */
  interface Binder {
    void bind(Path socket) throws IOException;
  }

  /** Someone else has, or may have, the name. The message is for the admin. */
  static final class TakenException extends IOException {
    private static final long serialVersionUID = 1L;

    TakenException(String message) {
      super(message);
    }
  }

  Path path() {
    return path;
  }

  /** Whether the name still leads to the socket that we put there last. */
  boolean isOurs() throws IOException {
    Optional<FileIdentity> present = FileIdentity.ofEntry(path);
    return ours != null && present.isPresent() && present.get().sharesInodeWith(ours);
  }

  /** Passes if the name is free, ours, or left behind by a process that has ended. */
  void checkAvailable() throws IOException {
    Optional<FileIdentity> present = FileIdentity.ofEntry(path);
    if (present.isEmpty() || isOurs()) {
      return;
    }
    if (present.get().holdsData()) {
      throw new TakenException(path + " is not a socket, and may hold data. Move it away.");
    }
    Optional<String> conflict = SocketProbe.conflict(path, () -> describeHolder(present.get()));
    if (conflict.isPresent()) {
      throw new TakenException(conflict.get());
    }
  }

  /** Puts a new socket under the name in one step, in place of an earlier one. */
  void claim(Binder binder) throws IOException {
    // The draft's path is no longer than that of kubelet.sock, whose length has been checked.
    String random = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 4);
    Path hidden = folder.resolve(draftPrefix(path) + random);
    // The kubelet searches hidden folders of its registry too, but passes over hidden sockets.
    Path draft = hidden.resolve(".s");
    Files.createDirectory(
        hidden, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try {
      binder.bind(draft);
      Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
      giveToRoot(draft);
      FileIdentity identity = FileIdentity.ofEntry(draft).orElseThrow();
      checkAvailable();
      Files.move(draft, path, ATOMIC_MOVE);
      ours = identity;
    } finally {
      Files.deleteIfExists(draft);
      Files.deleteIfExists(hidden);
    }
  }

  /** Removes the socket if it is ours. Call it while we still listen, so that none replaces it. */
  void release() {
    try {
      if (isOurs()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      LOG.warn("Cannot remove {}: {}. The next start replaces it.", path, e.toString());
    }
    ours = null;
  }

  /** Words a failure without the draft's random name, so that a repeat reads the same. */
  String describe(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null
        ? describe(cause)
        : Text.oneLine(
            failure
                .toString()
                .replaceAll("/" + Pattern.quote(draftPrefix(path)) + "\\w+(/\\.s)?", ""));
  }

  /** The kernel remembers the draft's path, so that must tell which name it was bound for. */
  static String draftPrefix(Path socket) {
    return "." + HexFormat.of().toHexDigits(String.valueOf(socket.getFileName()).hashCode(), 4);
  }

  /** Searches all processes, so it does that once for each socket and not at every poll. */
  private String describeHolder(FileIdentity socket) {
    if (!socket.equals(described)) {
      described = socket;
      holder = SocketHolder.describe(path);
    }
    return holder;
  }

  private void giveToRoot(Path socket) throws IOException {
    if (Files.getAttribute(socket, "unix:uid").equals(ROOT)) {
      return;
    }
    try {
      Files.setAttribute(socket, "unix:uid", ROOT);
      Files.setAttribute(socket, "unix:gid", ROOT);
    } catch (FileSystemException e) {
      if (!warnedOfOwner) {
        warnedOfOwner = true;
        LOG.info(
            "{} stays with this process's user, who may not give it to root. The kubelet can use"
                + " it all the same; run as root or with CAP_CHOWN to change that.",
            path);
      }
    }
  }
}
