package io.npukit.benchmarks.floor;

import io.npukit.benchmarks.support.OwnLauncher;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs {@link BarePlugin} on this JDK with the serial collector, C1 alone, a small heap, no jar
 * that it does not need, and a class-data archive of its own.
 */
public final class Floor {
  private static final Pattern NEEDED =
      Pattern.compile(
          "(grpc|netty|guava|failureaccess|perfmark|protobuf-java|jna|kubelet-api)-.*\\.jar");

  private final Path folder;
  private final List<String> java;

  private Floor(Path folder, List<String> java) {
    this.folder = folder;
    this.java = java;
  }

  /** Keeps its files in a folder that the caller removes. */
  public static Floor in(Path folder) throws IOException, URISyntaxException {
    List<String> classPath = new ArrayList<>(List.of(writeJar(folder.resolve("bare.jar"))));
    try (Stream<Path> jars = Files.list(OwnLauncher.built("benchmarks/target/lib"))) {
      jars.filter(jar -> NEEDED.matcher(String.valueOf(jar.getFileName())).matches())
          .sorted()
          .forEach(jar -> classPath.add(jar.toString()));
    }
    Path natives = OwnLauncher.built("distribution/target/npukit/lib/native");
    return new Floor(
        folder,
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-Xms8m",
            "-Xmn4m",
            "-Xmx128m",
            "-Djna.boot.library.path=%1$s/linux-x86-64:%1$s/linux-aarch64".formatted(natives),
            "-cp",
            String.join(File.pathSeparator, classPath)));
  }

  /** Returns the command of the run that lists the classes for {@link #archived}. */
  public List<String> training(String hostRoot) {
    return command("-XX:DumpLoadedClassList=" + classList(), BarePlugin.class.getName(), hostRoot);
  }

  /** Makes the archive, and returns the command that fails rather than run without it. */
  public List<String> archived(String hostRoot) throws IOException, InterruptedException {
    String archive = "-XX:SharedArchiveFile=" + folder.resolve("bare.jsa");
    Path output = folder.resolve("dump.txt");
    Process dump =
        new ProcessBuilder(
                command("-Xshare:dump", "-XX:SharedClassListFile=" + classList(), archive))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    if (dump.waitFor() != 0) {
      throw new IOException("Cannot archive the floor's classes: " + Files.readString(output));
    }
    return command("-Xshare:on", archive, BarePlugin.class.getName(), hostRoot);
  }

  private Path classList() {
    return folder.resolve("classes.txt");
  }

  private List<String> command(String... more) {
    return Stream.concat(java.stream(), Stream.of(more)).toList();
  }

  /** The benchmarks' own jar would bring every library along, through its manifest. */
  private static String writeJar(Path jar) throws IOException {
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Class<?> type : BarePlugin.class.getNestMembers()) {
        String name = type.getName().replace('.', '/') + ".class";
        out.putNextEntry(new JarEntry(name));
        try (InputStream in = Floor.class.getResourceAsStream("/" + name)) {
          in.transferTo(out);
        }
      }
    }
    return jar.toString();
  }
}
