package io.npukit.cli.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.command.control.Messages;
import io.npukit.command.control.RefusedException;
import io.npukit.crypto.Vault;
import io.npukit.crypto.kubeconfig.KubeConfig;
import io.npukit.crypto.kubeconfig.KubeConfigReader;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import picocli.CommandLine;

/**
 * A node on which all is well until a test breaks it: a host root, the simulated libdcmi.so, and
 * listeners in the kubelet's place. The doctor runs in this process, and so does the library.
 */
final class SoundNode implements BeforeEachCallback, AfterEachCallback {
  static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  static final String PLUGINS = "var/lib/kubelet/device-plugins/";
  static final String STATE = PLUGINS + "npukit/";
  static final String VERSION_INFO = "usr/local/Ascend/driver/version.info";
  static final String CONTAINERD = "etc/containerd/config.toml";

  final Map<String, String> environment = new HashMap<>();
  private final Map<String, ServerSocketChannel> listeners = new HashMap<>();
  Path root;
  SimulatedLibrary library;
  User user;
  Function<Patient, DriverFacts> driver =
      patient ->
          DriverProbe.look(
              patient.settings(), patient.variable("LD_LIBRARY_PATH"), patient.timeout());

  record Result(int status, String out, String err) {
    Report report() {
      try {
        return Messages.read(out, Report.class);
      } catch (RefusedException e) {
        throw new AssertionError(out + err, e);
      }
    }

    /** Returns the messages and remedies of one check at one level. */
    String of(String check, Level level) {
      return report().findings().stream()
          .filter(it -> it.check().equals(check) && it.level() == level)
          .map(it -> it.message() + " " + it.remedy())
          .collect(joining("\n"));
    }

    /** Requires that this check alone finds problems, and returns them. */
    String problem(String check) {
      assertThat(report().findings())
          .filteredOn(it -> it.level() == Level.PROBLEM)
          .as(out)
          .isNotEmpty()
          .allMatch(it -> it.check().equals(check) && !it.remedy().isEmpty());
      assertThat(status).isOne();
      return of(check, Level.PROBLEM);
    }

    /** Requires that there is no problem, and returns this check's warnings. */
    String warning(String check) {
      assertThat(status).as(out).isZero();
      return of(check, Level.WARNING);
    }

    void isClean() {
      assertThat(report().problems() + report().warnings()).as(out).isZero();
      assertThat(status).isZero();
    }
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    root = Files.createTempDirectory("npu");
    library = SimulatedLibrary.create("910-8");
    user = User.ofThisProcess();
    environment.putAll(library.environment());
    SimulatedHost.layOut(root, library.machine());
    write(
        "etc/ascend_install.info",
        "Driver_Install_Path_Param=/usr/local/Ascend\nDriver_Install_Status=complete\n");
    write(VERSION_INFO, "Version=24.1.0.3\n");
    listen(PLUGINS + "kubelet.sock");
    listen("var/lib/kubelet/pod-resources/kubelet.sock");
  }

  Result doctor(String... words) {
    return text(Stream.concat(Stream.of("--json"), Stream.of(words)).toArray(String[]::new));
  }

  Result text(String... words) {
    List<String> all =
        new ArrayList<>(List.of("-hostRoot=" + root, "-trustOwner=" + library.owner()));
    all.addAll(List.of(words));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StringWriter err = new StringWriter();
    int status =
        new CommandLine(
                new DoctorCommand(
                    out, Optional.of(new Surroundings(environment, user, NOW, driver))))
            .setErr(new PrintWriter(err))
            .execute(all.toArray(String[]::new));
    return new Result(status, out.toString(UTF_8), err.toString());
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }

  void chmod(String name, String mode) throws IOException {
    Files.setPosixFilePermissions(root.resolve(name), PosixFilePermissions.fromString(mode));
  }

  ServerSocketChannel listen(String name) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    listeners.put(name, listener);
    return listener.bind(UnixDomainSocketAddress.of(root.resolve(name)));
  }

  /** Leaves the socket's file behind, as a process that is killed does. */
  void kill(String name) throws IOException {
    listeners.get(name).close();
  }

  /** Seals a KubeConfig whose server is a closed port on loopback, and returns its token. */
  String importKubeConfig(Instant expiry) throws Exception {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String token =
        Stream.of(
                "{\"alg\":\"RS256\"}",
                "{\"sub\":\"tester\",\"exp\":" + expiry.getEpochSecond() + "}",
                "signature")
            .map(part -> base64.encodeToString(part.getBytes(UTF_8)))
            .collect(joining("."));
    int port;
    try (var closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = closed.getLocalPort();
    }
    Path plain =
        write(
            "plain.conf",
            """
        apiVersion: v1
        kind: Config
        current-context: c
        contexts: [{name: c, context: {cluster: k, user: u}}]
        clusters: [{name: k, cluster: {server: "https://127.0.0.1:%d"}}]
        users: [{name: u, user: {token: %s}}]
        """
                .formatted(port, token));
    KubeConfig config =
        KubeConfigReader.builder().clock(InstantSource.fixed(Instant.EPOCH)).build().read(plain);
    new KubeConfigStore(Vault.builder(root).build(), root).save(config);
    return token;
  }

  /** Returns each path with its inode, mode, owner, times of change and content. */
  Map<Path, String> tree() throws IOException {
    Map<Path, String> tree = new TreeMap<>();
    for (Path path : walk(root)) {
      tree.put(
          path,
          new TreeMap<>(
                  Files.readAttributes(
                      path, "unix:ino,mode,uid,gid,ctime,lastModifiedTime", NOFOLLOW_LINKS))
              + (Files.isRegularFile(path) ? Files.readString(path, ISO_8859_1) : ""));
    }
    return tree;
  }

  void delete(String name) throws IOException {
    for (Path path : walk(root.resolve(name))) {
      Files.delete(path);
    }
  }

  private static List<Path> walk(Path top) throws IOException {
    try (Stream<Path> paths = Files.walk(top)) {
      return paths.sorted(Comparator.reverseOrder()).toList();
    }
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    for (ServerSocketChannel listener : listeners.values()) {
      listener.close();
    }
    List<String> violations = library.violations();
    library.close();
    delete("");
    assertThat(violations).isEmpty();
  }
}
