package io.npukit.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A host root, on which the command runs in this process, as a user other than root. */
record Node(Path root) {
  static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  /** {@code log} holds only what this run added to the default log file. */
  record Result(int status, String out, String err, String log) {}

  static String kubeConfig(String server, String credential) {
    return """
        apiVersion: v1
        kind: Config
        current-context: main
        contexts:
        - {name: main, context: {cluster: main, user: me}}
        - {name: lab, context: {cluster: lab, user: me}}
        clusters:
        - {name: main, cluster: {server: "https://%s.invalid"}}
        - {name: lab, cluster: {server: "https://lab.invalid", insecure-skip-tls-verify: true}}
        users:
        - {name: me, user: {%s}}
        """
        .formatted(server, credential);
  }

  /** An unsigned JWT. */
  static String token(Instant expiry) {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String claims = "{\"sub\":\"tester\",\"exp\":" + expiry.getEpochSecond() + "}";
    return base64.encodeToString("{\"alg\":\"RS256\"}".getBytes(UTF_8))
        + "."
        + base64.encodeToString(claims.getBytes(UTF_8))
        + ".dGVzdA";
  }

  Path write(String name, String content) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), content);
  }

  Result run(String... args) throws IOException {
    return run(InstantSource.fixed(NOW), args);
  }

  Result run(InstantSource clock, String... args) throws IOException {
    Path log = root.resolve("var/log/mindx-dl/cert-importer/cert-importer.log");
    Files.deleteIfExists(log);
    List<String> all = new ArrayList<>(List.of("-hostRoot=" + root));
    all.addAll(List.of(args));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Map<String, String> environment = Map.of("SSH_CONNECTION", "192.0.2.7 4000 192.0.2.1 22");
    int status =
        new CertImporter(
                new ByteArrayInputStream(new byte[0]),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                new Caller(1234, "operator", "node-1", environment),
                clock)
            .run(all);
    return new Result(
        status,
        out.toString(UTF_8),
        err.toString(UTF_8),
        Files.exists(log) ? Files.readString(log) : "");
  }
}
