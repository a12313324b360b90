package io.npukit.e2e.importer;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A host root for the packaged command, whose working directory and output lie beside it. */
final class Host implements AutoCloseable {
  private static final Path LAUNCHER = Checkout.DISTRIBUTION.resolve("bin/cert-importer");

  final Path root;
  final Path work;
  private final Path output;
  private final List<Process> started = new ArrayList<>();

  record Result(int status, String out, String err) {}

  record Run(Process process, Path out, Path err) {
    Result finish() throws Exception {
      process.getOutputStream().close();
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    Result succeed() throws Exception {
      Result result = finish();
      assertThat(result.status()).as(result.err()).isZero();
      return result;
    }
  }

  Host(Path folder) throws IOException {
    root = Files.createDirectories(folder.resolve("root"));
    work = Files.createDirectories(folder.resolve("work"));
    output = Files.createDirectories(folder.resolve("output"));
  }

  static String kubeConfig(String server, String credential) {
    return """
        apiVersion: v1
        kind: Config
        current-context: main
        contexts: [{name: main, context: {cluster: main, user: me}}]
        clusters: [{name: main, cluster: {server: "https://%s.invalid"}}]
        users: [{name: me, user: {%s}}]
        """
        .formatted(server, credential);
  }

  static List<Path> tree(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.toList();
    }
  }

  Path write(String name, String content) throws IOException {
    return Files.writeString(work.resolve(name), content);
  }

  Run start(String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(LAUNCHER.toString(), "-hostRoot=" + root));
    command.addAll(List.of(args));
    Path out = output.resolve(started.size() + ".out");
    Path err = output.resolve(started.size() + ".err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(work.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    // So that a search of the folder also finds temporary files.
    builder.environment().put("JAVA_OPTS", "-Djava.io.tmpdir=" + output);
    Process process = builder.start();
    started.add(process);
    return new Run(process, out, err);
  }

  @Override
  public void close() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }
}
