package io.npukit.testkit.cluster;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Folders that are built once and named after the content of their inputs. A folder gets its name
 * only when it is complete. Safe across threads and processes.
 */
final class Cache {
  private final Path root;

  Cache(Path root) {
    this.root = root;
  }

  /** Returns the folder for these inputs; if there is none, {@code build} fills an empty one. */
  Path entry(String name, List<Path> inputs, Consumer<Path> build) {
    try {
      Path entry = root.resolve(name + "-" + digest(inputs));
      if (!Files.isDirectory(entry)) {
        buildOnce(root, entry, build);
      }
      return entry;
    } catch (IOException e) {
      throw new ClusterException(
          "Cannot prepare %s in %s: %s. NPUKIT_CACHE can name another folder."
              .formatted(name, root, e),
          e);
    }
  }

  // The monitor is needed as well: a file lock excludes other processes, but not other threads.
  private static synchronized void buildOnce(Path root, Path entry, Consumer<Path> build)
      throws IOException {
    Files.createDirectories(root);
    try (FileChannel lock = FileChannel.open(root.resolve("lock"), CREATE, WRITE)) {
      lock.lock();
      if (Files.isDirectory(entry)) {
        return;
      }
      try (DirectoryStream<Path> abandoned = Files.newDirectoryStream(root, "partial-*")) {
        for (Path folder : abandoned) {
          delete(folder);
        }
      }
      Path partial = Files.createTempDirectory(root, "partial-");
      build.accept(partial);
      Files.move(partial, entry, ATOMIC_MOVE);
    }
  }

  private static String digest(List<Path> inputs) throws IOException {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (Path input : inputs) {
        try (InputStream content = Files.newInputStream(input);
            OutputStream sink = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
          content.transferTo(sink);
          sink.write(0);
        }
      }
      return HexFormat.of().formatHex(digest.digest(), 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java runtime has SHA-256", e);
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
