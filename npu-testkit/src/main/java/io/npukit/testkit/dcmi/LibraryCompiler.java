package io.npukit.testkit.dcmi;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedSet;
import java.util.concurrent.TimeUnit;

/** Compiles the simulated library, once for each combination of sources and command. */
final class LibraryCompiler {
  private static final List<String> FILES =
      List.of(
          ("abi.h simulator.h calls.c changes.c commands.c control.c events.c health.c identity.c"
                  + " info.c labels.c layout.c links.c memory.c network.c nodes.c partitions.c"
                  + " resets.c sensors.c vnpus.c words.c")
              .split(" "));
  private static final String FLAGS =
      "-std=gnu11 -O1 -Wall -Wextra -Werror -shared -fPIC -fvisibility=hidden -pthread";
  private static final int TIMEOUT_MINUTES = 5;

  private LibraryCompiler() {}

  static boolean exports(String function) {
    return FILES.stream()
        .anyMatch(file -> Resources.text(file).contains("EXPORT int " + function + "("));
  }

  /** Returns the compiled library in the cache. Safe to run in several processes at once. */
  static Path compile(List<String> compiler, SortedSet<String> omitted, Path cache)
      throws IOException {
    List<String> command = new ArrayList<>(compiler);
    command.addAll(List.of(FLAGS.split(" ")));
    omitted.forEach(function -> command.add("-D" + function + "=omitted_" + function));
    FILES.stream().filter(file -> file.endsWith(".c")).forEach(command::add);
    command.addAll(List.of("-o", "libdcmi.so"));

    Path built = Folders.create(cache.resolve("built"));
    Path library = built.resolve("libdcmi-" + fingerprint(command) + ".so");
    if (!Files.exists(library)) {
      Path work = Files.createTempDirectory(built, "compile-");
      try {
        for (String file : FILES) {
          Files.writeString(work.resolve(file), Resources.text(file));
        }
        run(command, work);
        Files.move(work.resolve("libdcmi.so"), library, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Folders.delete(work);
      }
    }
    return library;
  }

  private static void run(List<String> command, Path work) throws IOException {
    Path log = work.resolve("compiler.log");
    Process process;
    try {
      process =
          new ProcessBuilder(command)
              .directory(work.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
    } catch (IOException e) {
      throw new IOException(
          "Cannot run %s to build the simulated libdcmi.so. Install it and the C library's headers."
              .formatted(command.get(0)),
          e);
    }
    try {
      if (!process.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0) {
        throw new IOException(String.join(" ", command) + " failed:\n" + Files.readString(log));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while building the simulated libdcmi.so");
    } finally {
      process.destroyForcibly();
    }
  }

  private static String fingerprint(List<String> command) {
    StringBuilder input = new StringBuilder(System.getProperty("os.arch")).append(command);
    FILES.forEach(file -> input.append(Resources.text(file)));
    try {
      byte[] bytes = input.toString().getBytes(StandardCharsets.UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 12);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
