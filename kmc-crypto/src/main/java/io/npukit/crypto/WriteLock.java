package io.npukit.crypto;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Keeps writers apart. The kernel frees the lock of a writer that dies. Readers take none. */
final class WriteLock {
  /**
   * A process loses its POSIX lock when it closes any descriptor of the file, so only one thread of
   * the JVM may have a lock file open, whichever vault it uses.
   */
  private static final ReentrantLock IN_THIS_JVM = new ReentrantLock(true);

  private static final Set<PosixFilePermission> MODE =
      Set.of(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE);
  private static final long POLL_MILLISECONDS = 20;

  interface Work<T> {
    T run(Disk disk) throws IOException, VaultException;
  }

  private WriteLock() {}

  /** Runs the work under the lock, or returns nothing if another writer holds it for too long. */
  static <T> Optional<T> run(Disk disk, Duration patience, Work<T> work)
      throws IOException, VaultException {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      if (!IN_THIS_JVM.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
        return Optional.empty();
      }
      try (FileChannel channel = open(disk)) {
        while (channel.tryLock() == null) {
          if (System.nanoTime() - deadline >= 0) {
            return Optional.empty();
          }
          Thread.sleep(POLL_MILLISECONDS);
        }
        return Optional.of(work.run(disk));
      } finally {
        IN_THIS_JVM.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted while waiting for " + disk.path(Place.LOCK), e);
    }
  }

  private static FileChannel open(Disk disk) throws IOException {
    String name = Place.LOCK.name();
    try (Folder folder = disk.create(Place.LOCK.folder())) {
      try {
        // Opening a pipe would wait for ever.
        if (!folder.attributes(name).isRegularFile()) {
          throw new IOException(disk.path(Place.LOCK) + " is not a regular file; remove it");
        }
      } catch (NoSuchFileException e) {
        disk.steps().before("create", disk.path(Place.LOCK));
        folder.channel(name, MODE, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close();
      }
      folder.give(name, disk.owner());
      return folder.channel(name, MODE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }
  }
}
