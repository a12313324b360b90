package io.npukit.node;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;

/**
 * Makes one process the owner of a node, by a lock on the empty file {@code lock} in the state
 * folder. The kernel releases it however the process ends. Use at most one in a process.
 */
public final class NodeLock implements AutoCloseable {
  private final FileChannel channel;

  private NodeLock(FileChannel channel) {
    this.channel = channel;
  }

  /**
   * Takes the lock, creating the folder if need be, and waits for as long as another holds it.
   *
   * @param beforeWaiting runs once if another process holds the lock
   * @throws IOException if the folder cannot be used, or the thread is interrupted
   */
  public static NodeLock acquire(Path stateDir, Runnable beforeWaiting) throws IOException {
    FileChannel channel = open(stateDir);
    try {
      if (channel.tryLock() == null) {
        beforeWaiting.run();
        channel.lock();
      }
      return new NodeLock(channel);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Does as {@link #acquire}, but returns nothing if another process holds the lock. */
  public static Optional<NodeLock> ifFree(Path stateDir) throws IOException {
    FileChannel channel = open(stateDir);
    boolean locked = false;
    try {
      locked = channel.tryLock() != null;
      return locked ? Optional.of(new NodeLock(channel)) : Optional.empty();
    } finally {
      if (!locked) {
        channel.close();
      }
    }
  }

  /** Creates a state folder as taking its lock would, for one who needs only a folder within. */
  public static void prepare(Path stateDir) throws IOException {
    try {
      createFolder(stateDir.toAbsolutePath());
    } catch (IOException e) {
      throw unusable(stateDir, e);
    }
  }

  private static FileChannel open(Path stateDir) throws IOException {
    prepare(stateDir);
    Path lock = stateDir.resolve("lock");
    // Opening a pipe would wait for ever.
    if (lock.toFile().exists() && !Files.isRegularFile(lock)) {
      throw new IOException(lock + " is not a regular file. Remove it.");
    }
    try {
      return FileChannel.open(lock, Set.of(CREATE, WRITE, NOFOLLOW_LINKS), mode("rw-------"));
    } catch (IOException e) {
      throw unusable(stateDir, e);
    }
  }

  private static IOException unusable(Path stateDir, IOException cause) {
    return new IOException(
        "Cannot use the state folder "
            + stateDir
            + " ("
            + cause
            + "). Run as root, or name a writable folder with -stateDir.",
        cause);
  }

  /** The parents may be the kubelet's, so only the last folder is made private. */
  private static void createFolder(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (Files.isDirectory(folder) || parent == null) {
      return;
    }
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    try {
      Files.createDirectory(folder, mode("rwx------"));
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(folder)) {
        throw e;
      }
    }
  }

  private static FileAttribute<?> mode(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }

  /** Releases the lock. The file stays, because a waiting process has it open. */
  @Override
  public void close() throws IOException {
    channel.close();
  }
}
