package io.npukit.distribution;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Readies the plugin's jar for a quick start, and writes the lists from which {@code
 * libexec/archive-classes} makes its class-data archives. There are two, because an archive takes
 * memory whether or not its classes are used.
 */
public final class QuickStart {
  private QuickStart() {}

  /** Takes the unpacked distribution. */
  public static void main(String[] args)
      throws IOException, InterruptedException, TimeoutException {
    Path home = Path.of(args[0]);
    rewriteRecords(home.resolve("lib/device-plugin.jar"));
    Path folder = Files.createDirectories(home.resolve("lib/classes"));
    try (Training training = new Training(home)) {
      List<String> standalone = training.standalone();
      Files.write(folder.resolve("standalone.txt"), merge(Stream.of(standalone)));
      Files.write(
          folder.resolve("cluster.txt"),
          merge(Stream.of(standalone, training.volcano(), training.dra())));
    }
  }

  /** The jar keeps its entries' order and times, and its own time and mode. */
  private static void rewriteRecords(Path jar) throws IOException {
    Path next = jar.resolveSibling("device-plugin.new");
    try (ZipFile in = new ZipFile(jar.toFile());
        ZipOutputStream out =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(next)))) {
      for (ZipEntry entry : Collections.list(in.entries())) {
        ZipEntry copy = new ZipEntry(entry.getName());
        copy.setTimeLocal(entry.getTimeLocal());
        out.putNextEntry(copy);
        try (InputStream content = in.getInputStream(entry)) {
          byte[] bytes = content.readAllBytes();
          boolean ours =
              copy.getName().startsWith("io/npukit/") && copy.getName().endsWith(".class");
          out.write(ours ? PlainRecords.rewrite(bytes) : bytes);
        }
      }
    }
    Files.setLastModifiedTime(next, Files.getLastModifiedTime(jar));
    Files.setPosixFilePermissions(next, Files.getPosixFilePermissions(jar));
    Files.move(next, jar, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Keeps what fits any Java from 17 on: classes of the jar and the JDK, and linked lambdas. */
  private static List<String> merge(Stream<List<String>> lists) {
    return lists
        .flatMap(List::stream)
        .filter(line -> line.startsWith("@lambda-") || !line.matches("[@#].*|.*\\$Proxy\\d.*"))
        .map(line -> line.replaceFirst(" id: .*", ""))
        .distinct()
        .toList();
  }
}
