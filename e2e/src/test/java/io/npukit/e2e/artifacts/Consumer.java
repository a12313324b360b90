package io.npukit.e2e.artifacts;

import static java.util.stream.Collectors.joining;

import io.npukit.e2e.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Someone else's project, which imports the BOM. It has one module for each library, with the
 * program {@code Use} and that library as its only dependency, and one module with them all.
 */
record Consumer(Path folder) {
  private static final String ALL = "all";
  private static final Path SOURCES =
      Checkout.ROOT.resolve("e2e/src/test/resources/io/npukit/e2e/artifacts/consumer");

  /** How a program finds its libraries. */
  enum Linking {
    /** On the class path, with one library and what Maven resolves for it. */
    ALONE,
    /** On the module path, with every library. */
    AS_MODULES
  }

  static Consumer compile(Path folder, Installation installation, IsolatedMaven maven)
      throws Exception {
    List<String> libraries = Library.names();
    for (String library : libraries) {
      writeModule(folder, library, List.of(library));
      Path sources = Files.createDirectories(folder.resolve(library).resolve("src/main/java"));
      Files.copy(SOURCES.resolve(library).resolve("Use.java"), sources.resolve("Use.java"));
    }
    writeModule(folder, ALL, libraries);
    String modules =
        Stream.concat(libraries.stream(), Stream.of(ALL))
            .map("<module>%s</module>"::formatted)
            .collect(joining());
    String pom =
        Files.readString(SOURCES.resolve("pom.xml"))
            .replace("@modules@", modules)
            .replace("@version@", installation.version());
    // Our own versions of these plugins, which the running build has therefore fetched.
    for (String plugin : List.of("compiler", "dependency", "resources")) {
      String property = "maven-%s-plugin.version".formatted(plugin);
      pom = pom.replace("@" + property + "@", Pom.projectProperty(property));
    }
    Files.writeString(folder.resolve("pom.xml"), pom);
    maven.succeed(folder, "mvn", "-B", "-ntp", "compile");
    return new Consumer(folder);
  }

  /** Returns the jars that Maven resolved for a dependency on this library alone. */
  List<Path> jars(String library) throws IOException {
    return Stream.of(classPath(library).split(":", -1)).map(Path::of).toList();
  }

  /** Returns the options of {@code java} that run this library's program. */
  List<String> program(String library, Linking linking) throws IOException {
    String classes = folder.resolve(library).resolve("target/classes").toString();
    return switch (linking) {
      case ALONE -> List.of("-cp", classes + ":" + classPath(library), "Use");
      case AS_MODULES ->
          List.of(
              "-p",
              classPath(ALL),
              "--add-modules=ALL-MODULE-PATH",
              "--add-exports=okhttp3/okhttp3.internal.http=io.kubernetes.client.java.api",
              "-cp",
              classes,
              "Use");
    };
  }

  private String classPath(String module) throws IOException {
    return Files.readString(folder.resolve(module).resolve("target/class-path"));
  }

  private static void writeModule(Path folder, String name, List<String> libraries)
      throws IOException {
    String dependency =
        "<dependency><groupId>io.npukit</groupId><artifactId>%s</artifactId></dependency>";
    Files.writeString(
        Files.createDirectories(folder.resolve(name)).resolve("pom.xml"),
        """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <parent>
            <groupId>com.example</groupId>
            <artifactId>consumer</artifactId>
            <version>1</version>
          </parent>
          <artifactId>uses-%s</artifactId>
          <dependencies>%s</dependencies>
        </project>
        """
            .formatted(name, libraries.stream().map(dependency::formatted).collect(joining())));
  }
}
