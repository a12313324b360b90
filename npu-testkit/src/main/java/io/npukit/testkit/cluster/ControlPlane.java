package io.npukit.testkit.cluster;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A real etcd, API server, scheduler and controller manager, as child processes on free loopback
 * ports. They and their files go when this is closed or the JVM dies.
 *
 * <p>The API server cannot reach nodes, pods or Services. So {@code kubectl logs} and {@code exec}
 * fail, and a webhook must be registered by a {@code url} on 127.0.0.1.
 *
 * <p>Thread-safe. Every failure is a {@link ClusterException}.
 */
public final class ControlPlane implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
  private static final int START_ATTEMPTS = 3;
  private static final String CERTIFICATE = "certificates/apiserver.crt";
  private static final String API_SERVER = "kube-apiserver";
  private static final Pattern MINOR_VERSION = Pattern.compile("\"gitVersion\": *\"v1\\.(\\d+)");

  private final ClientAuthority clientAuthority = new ClientAuthority();
  private final Credentials credentials = new Credentials();
  private final AtomicInteger calls = new AtomicInteger();
  private final ControlPlaneCommands commands;
  private final Path kubectl;
  private final @Nullable String auditPolicy;
  private final List<String> serverOptions;
  private final Workspace workspace;

  private ControlPlane(
      ClusterPrograms programs, @Nullable String auditPolicy, List<String> serverOptions) {
    this.serverOptions = serverOptions;
    this.commands = ControlPlaneCommands.onFreePorts(programs);
    this.kubectl = programs.find("kubectl");
    this.auditPolicy = auditPolicy;
    this.workspace = new Workspace("control-plane");
  }

  /** Starts a control plane, and returns when its {@code default} namespace accepts pods. */
  public static ControlPlane start() {
    return startOnFreePorts(null, true);
  }

  /**
   * Starts a control plane that keeps an {@linkplain #auditLog audit log}.
   *
   * @param auditPolicy an {@code audit.k8s.io/v1} Policy, in YAML
   */
  public static ControlPlane startAudited(String auditPolicy) {
    return startOnFreePorts(auditPolicy, true);
  }

  /**
   * Starts etcd and an API server alone. Nothing schedules pods, collects garbage or taints nodes,
   * and a namespace accepts pods only once you have created its {@code default} ServiceAccount.
   */
  public static ControlPlane startApiServerAlone() {
    return startOnFreePorts(null, false);
  }

  /** Does as {@link #startApiServerAlone()}, with the log of {@link #startAudited}. */
  public static ControlPlane startApiServerAlone(String auditPolicy) {
    return startOnFreePorts(auditPolicy, false);
  }

  /** Does as {@link #startApiServerAlone()}, with more options, such as {@code --feature-gates}. */
  public static ControlPlane startApiServerAloneWith(String... options) {
    return startOnFreePorts(null, false, options);
  }

  private static ControlPlane startOnFreePorts(
      @Nullable String auditPolicy, boolean controllers, String... serverOptions) {
    for (int attempt = 1; ; attempt++) {
      ControlPlane plane =
          new ControlPlane(ClusterPrograms.fromEnvironment(), auditPolicy, List.of(serverOptions));
      try {
        plane.launch();
        if (controllers) {
          plane.launchControllers();
        }
        return plane;
      } catch (RuntimeException e) {
        ClusterException failure = plane.workspace.withLogTails(e);
        plane.close();
        // Another process can take a port between our choosing it and the server's binding it.
        boolean lostPort = String.valueOf(failure.getMessage()).contains("address already in use");
        if (!lostPort || attempt == START_ATTEMPTS) {
          throw failure;
        }
      }
    }
  }

  private void launch() {
    workspace.write("signing.key", Credentials.newSigningKey());
    workspace.write("client-ca.crt", clientAuthority.selfSigned());
    workspace.write("tokens.csv", credentials.tokenFile());
    workspace.write("egress.yaml", ControlPlaneCommands.EGRESS_CONFIGURATION);
    workspace.write("kubeconfig", credentials.kubeconfig("127.0.0.1:" + port(), CERTIFICATE));
    if (auditPolicy != null) {
      workspace.write("audit-policy.yaml", auditPolicy);
    }
    workspace.serve("etcd", commands.etcd());
    startApiServer();
  }

  private void launchControllers() {
    int minorVersion = minorVersion();
    workspace.serve("kube-scheduler", commands.scheduler(minorVersion));
    workspace.serve("kube-controller-manager", commands.controllerManager(minorVersion));
    awaitSuccess("the default service account", "get", "serviceaccount", "default");
  }

  /** Returns the path of a KubeConfig with full rights. */
  public Path kubeconfig() {
    return workspace.resolve("kubeconfig");
  }

  /** Writes a KubeConfig with a token into a folder, for its owner's eyes alone, and returns it. */
  public Path writeKubeconfig(Path folder, String token) throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "kubeconfig", ""),
        """
        apiVersion: v1
        kind: Config
        current-context: c
        contexts: [{name: c, context: {cluster: k, user: u}}]
        clusters: [{name: k, cluster: {server: "%s", certificate-authority: "%s"}}]
        users: [{name: u, user: {token: "%s"}}]
        """
            .formatted(server(), certificateAuthority(), token));
  }

  /** Returns the API server's address, such as {@code https://127.0.0.1:41234}. */
  public URI server() {
    return URI.create("https://127.0.0.1:" + port());
  }

  /** Returns the PEM file that vouches for the API server, as 127.0.0.1 or {@code kubernetes}. */
  public Path certificateAuthority() {
    return workspace.resolve(CERTIFICATE);
  }

  /**
   * Returns a certificate, in PEM, that the API server takes for a user without groups or rights.
   *
   * @param key an RSA, EC or Ed25519 key
   * @param life how long from now it is valid; negative for one that has expired
   */
  public String issueClientCertificate(String user, PublicKey key, Duration life) {
    return clientAuthority.issue(user, key, life);
  }

  /** Returns a new token, good for an hour, of a ServiceAccount, which it creates if needed. */
  public String serviceAccountToken(String namespace, String name) {
    String scope = "--namespace=" + namespace;
    if (tryKubectl("get", "serviceaccount", scope, name).status() != 0) {
      kubectl("create", "serviceaccount", scope, name);
    }
    return kubectl("create", "token", scope, name).strip();
  }

  /** Kills the API server, if it runs. The cluster's objects stay in etcd. */
  public synchronized void stopApiServer() {
    workspace.stop(API_SERVER);
  }

  /** Freezes the API server: connections stay open, but get no answer until it is resumed. */
  public synchronized void pauseApiServer() {
    workspace.signal(API_SERVER, "STOP");
  }

  /** Ends {@link #pauseApiServer}. The requests that have waited are then served. */
  public synchronized void resumeApiServer() {
    workspace.signal(API_SERVER, "CONT");
  }

  /**
   * Starts the API server with its former port and certificate, and returns when it is ready. One
   * that still runs is killed first.
   */
  public synchronized void startApiServer() {
    startApiServer(List.of());
  }

  /**
   * Does as {@link #startApiServer()}, with one API switched off until the next start.
   *
   * @param groupVersion such as {@code resource.k8s.io/v1}
   */
  public synchronized void startApiServerWithout(String groupVersion) {
    startApiServer(List.of("--runtime-config=" + groupVersion + "=false"));
  }

  private void startApiServer(List<String> flags) {
    stopApiServer();
    List<String> command = new ArrayList<>(commands.apiServer(auditPolicy != null));
    command.addAll(serverOptions);
    command.addAll(flags);
    workspace.serve(API_SERVER, command);
    awaitSuccess("the API server", "get", "--raw", "/readyz");
  }

  /**
   * Runs {@code kubectl} with full rights and returns its standard output.
   *
   * @throws ClusterException with its standard error, if it fails or takes over five minutes
   */
  public String kubectl(String... arguments) {
    CommandResult result = tryKubectl(arguments);
    if (result.status() != 0) {
      throw new ClusterException(
          "kubectl %s failed: %s".formatted(String.join(" ", arguments), result.output()));
    }
    return result.output();
  }

  /** Creates or updates the objects of a YAML or JSON manifest. */
  public void apply(String manifest) {
    Path file = workspace.write("calls/" + calls.incrementAndGet() + ".yaml", manifest);
    kubectl("apply", "--filename", file.toString());
  }

  /**
   * Returns the path of the audit log, which has one JSON event a line.
   *
   * @throws IllegalStateException unless this was started with an audit policy
   */
  public Path auditLog() {
    if (auditPolicy == null) {
      throw new IllegalStateException("There is no audit log: use ControlPlane.startAudited.");
    }
    return workspace.resolve("audit.jsonl");
  }

  /** Returns the last lines of each server's log, to show when a test fails. */
  public String logTails() {
    return workspace.logTails();
  }

  /** Ends the servers and removes their files. Closing again does nothing. */
  @Override
  public void close() {
    workspace.close();
  }

  int port() {
    return commands.apiPort();
  }

  Credentials credentials() {
    return credentials;
  }

  String certificate() {
    return workspace.read(CERTIFICATE);
  }

  private int minorVersion() {
    String version = kubectl("get", "--raw", "/version");
    Matcher minor = MINOR_VERSION.matcher(version);
    if (!minor.find()) {
      throw new ClusterException("The API server names no release of Kubernetes 1: " + version);
    }
    return Integer.parseInt(minor.group(1));
  }

  void awaitSuccess(String what, String... arguments) {
    workspace.await(what, TIMEOUT, POLL_INTERVAL, () -> tryKubectl(arguments).status() == 0);
  }

  /** The result has the standard output after a success, and the standard error otherwise. */
  private CommandResult tryKubectl(String... arguments) {
    List<String> command = new ArrayList<>(List.of(kubectl.toString()));
    command.add("--kubeconfig=" + kubeconfig());
    command.addAll(List.of(arguments));
    String call = "calls/" + calls.incrementAndGet();
    ProcessBuilder builder =
        workspace
            .isolated(command)
            // Relative paths among the arguments mean what they mean to the caller.
            .directory(null)
            .redirectOutput(workspace.write(call + ".out", "").toFile())
            .redirectError(workspace.write(call + ".err", "").toFile());
    try (ChildProcess process = ChildProcess.start("kubectl", builder)) {
      int status = process.awaitExit(TIMEOUT);
      return new CommandResult(status, workspace.read(call + (status == 0 ? ".out" : ".err")));
    }
  }
}
