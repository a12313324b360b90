package io.npukit.operator.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.operator.api.NpuCluster.Containerd;
import io.npukit.operator.host.Host;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** Installs Ascend Docker Runtime, and keeps its installer away from containerd's configuration. */
record RuntimeInstaller(Host host) {
  private static final Duration DEADLINE = Duration.ofMinutes(10);
  private static final String USUAL_HOME = "/usr/local/Ascend";
  private static final String IN_HOME = "/Ascend-Docker-Runtime/ascend-docker-runtime";
  private static final String ATTEMPT = Records.FOLDER + "/install.json";

  /** containerd's configuration from before the install, which must outlast the agent. */
  private static final String BEFORE = Records.FOLDER + "/before-install.toml";

  private static final Pattern ASCEND_AS_DEFAULT =
      Pattern.compile("(?m)^\\s*default_runtime_name\\s*=\\s*[\"']ascend[\"']");

  /** The installer makes its runtime the default one in the file that it is given. */
  private static final String DECOY = Records.FOLDER + "/installer-config.toml";

  private static final String DECOY_TEXT =
      """
      version = 2
      [plugins."io.containerd.grpc.v1.cri".containerd]
        default_runtime_name = "runc"
      [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
        runtime_type = "io.containerd.runc.v2"
      [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
        BinaryName = ""
      """;

  /**
   * An install that has not succeeded.
   *
   * @param failure empty while it runs, and if the agent died then
   */
  record Attempt(String sha256, String binary, String failure) {}

  /** The installer copies the program first, so its presence does not prove a whole install. */
  boolean isUnfinished() throws IOException {
    return host.files().exists(ATTEMPT);
  }

  void install(Path verified, String sha256, Containerd paths) throws IOException {
    String binary = paths.ascendRuntime();
    Records records = new Records(host.files());
    Optional<Attempt> last =
        records
            .read(ATTEMPT, Attempt.class)
            .filter(
                it ->
                    it.sha256().equals(sha256)
                        && it.binary().equals(binary)
                        && !it.failure().isEmpty());
    if (last.isPresent()) {
      throw failed(last.get());
    } else if (!binary.matches("(/[\\w.-]+)+" + IN_HOME)) {
      throw new Obstacle(
          "InstallFailed",
          "The package installs DIR"
              + IN_HOME
              + ". Set spec.runtime.containerd.ascendRuntime to such a path.");
    }
    records.write(ATTEMPT, new Attempt(sha256, binary, ""));
    records.write(DECOY, DECOY_TEXT.getBytes(UTF_8));
    if (!host.files().exists(BEFORE)) {
      records.write(BEFORE, read(paths.configPath()));
    }
    String failure = run(verified, binary);
    keepTheDefaultRuntime(paths.configPath());
    if (!failure.isEmpty()) {
      Attempt attempt = new Attempt(sha256, binary, failure);
      records.write(ATTEMPT, attempt);
      throw failed(attempt);
    }
    host.files().delete(ATTEMPT);
    LoggerFactory.getLogger(RuntimeInstaller.class).info("Installed {}.", binary);
  }

  /** Undoes the edit of an installer that ignored the decoy, and nobody else's. */
  private void keepTheDefaultRuntime(String config) throws IOException {
    byte[] before = read(BEFORE);
    if (makesAscendTheDefault(read(config)) && !makesAscendTheDefault(before)) {
      host.files().write(config, before);
    }
    host.files().delete(BEFORE);
  }

  private static boolean makesAscendTheDefault(byte[] config) {
    return ASCEND_AS_DEFAULT.matcher(new String(config, UTF_8)).find();
  }

  /** To containerd an empty file is as good as none. */
  private byte[] read(String path) throws IOException {
    return host.files().read(path, ConfigFiles.LONGEST).orElse(new byte[0]);
  }

  /** Returns why it failed, or nothing. */
  private String run(Path verified, String binary) throws IOException {
    // The installer looks for the machine's architecture in its own file's name.
    String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
    String copy = Records.FOLDER + "/Ascend-docker-runtime_linux-" + machine + ".run";
    Files.copy(verified, host.files().entry(copy), StandardCopyOption.REPLACE_EXISTING);
    List<String> command =
        new ArrayList<>(
            List.of(
                "bash",
                host.argument(copy),
                "--install",
                "--install-scene=containerd",
                "--config-file-path=" + host.argument(DECOY)));
    String home = binary.substring(0, binary.length() - IN_HOME.length());
    if (!home.equals(USUAL_HOME)) {
      command.add("--install-path=" + host.argument(home));
    }
    try {
      Ran ran = host.run(DEADLINE, command, Map.of());
      if (!ran.succeeded()) {
        return "The runtime's installer ended with status %d: %s."
            .formatted(ran.status(), ran.lastWords());
      }
      return host.has(binary) ? "" : "The runtime's installer did not install " + binary + ".";
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      return "The runtime's installer did not run to its end: " + e.getMessage();
    } finally {
      host.files().delete(copy);
    }
  }

  private static Obstacle failed(Attempt attempt) {
    return new Obstacle(
        "InstallFailed",
        attempt.failure()
            + " It is tried again with another package, or once "
            + ATTEMPT
            + " is deleted.");
  }
}
