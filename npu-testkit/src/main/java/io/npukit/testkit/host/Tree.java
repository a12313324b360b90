package io.npukit.testkit.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A folder whose new files get modes that pass the trust rules, whatever the umask. */
record Tree(Path top) {
  static String resource(String name) {
    return unchecked(() -> Resources.toString(Resources.getResource(Tree.class, name), UTF_8));
  }

  static String sha256(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes).toString();
  }

  /** Runs a program of this machine, and returns its standard output. */
  static byte[] run(String... command) {
    return unchecked(
        () -> {
          Process process = new ProcessBuilder(command).start();
          process.getOutputStream().close();
          byte[] output = process.getInputStream().readAllBytes();
          String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
          if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command) + " failed: " + errors);
          }
          return output;
        });
  }

  Path resolve(String name) {
    return top.resolve(name.replaceFirst("^/+", ""));
  }

  Path folder(String name) {
    return unchecked(() -> create(resolve(name)));
  }

  Path write(String name, String text) {
    return write(name, text.getBytes(UTF_8), "rw-r--r--");
  }

  Path write(String name, byte[] bytes, String mode) {
    Path file = resolve(name);
    return unchecked(
        () -> {
          create(file.resolveSibling(".").normalize());
          return withMode(Files.write(file, bytes), mode);
        });
  }

  Path script(String name, String text) {
    return write(name, text.getBytes(UTF_8), "rwxr-xr-x");
  }

  /** Returns a file's text, which is empty if it does not exist. */
  String read(String name) {
    return has(name) ? unchecked(() -> Files.readString(resolve(name))) : "";
  }

  boolean has(String name) {
    return Files.exists(resolve(name));
  }

  void remove(String name) {
    run("rm", "-rf", "--", resolve(name).toString());
  }

  /** Describes each entry by its mode and its content or target. */
  SortedMap<String, String> listing() {
    return unchecked(
        () -> {
          SortedMap<String, String> entries = new TreeMap<>();
          try (Stream<Path> paths = Files.walk(top)) {
            for (Path path : paths.toList()) {
              entries.put("/" + top.relativize(path), describe(path));
            }
          }
          return entries;
        });
  }

  private static String describe(Path path) throws IOException {
    if (Files.isSymbolicLink(path)) {
      return "link to " + Files.readSymbolicLink(path);
    }
    String mode = PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    return Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
        ? mode + " " + sha256(Files.readAllBytes(path))
        : mode;
  }

  private static Path create(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      create(parent);
      withMode(Files.createDirectories(folder), "rwxr-xr-x");
    }
    return folder;
  }

  private static Path withMode(Path path, String mode) throws IOException {
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  interface FileWork<T> {
    T run() throws IOException;
  }

  static <T> T unchecked(FileWork<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
