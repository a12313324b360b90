package io.npukit.testkit.cluster;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A Kubernetes node in an emulated x86-64 machine: a real kernel, kubelet, containerd (with CDI)
 * and runc, with BusyBox and a Java runtime of this JVM's version. It goes, and its disk with it,
 * when this is closed or the JVM dies.
 *
 * <p>The guest can reach only the API server. Pods must set {@code hostNetwork: true} and use
 * {@link #image()}. Emulation is slow: share one node among tests, and wait on conditions.
 *
 * <p>Thread-safe. Every failure is a {@link ClusterException}.
 */
public final class QemuNode implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final String RELAY_ADDRESS = "10.0.2.100:6443";

  private final Workspace workspace = new Workspace("node");
  private final AtomicInteger requests = new AtomicInteger();

  private QemuNode() {}

  /**
   * Boots a node, and returns when it is ready for pods. A control plane takes one such node.
   *
   * <p>The first call needs Debian 12 and its package mirror, to build the guest's image. Later
   * calls find the image in the cache.
   */
  public static QemuNode boot(ControlPlane controlPlane) {
    QemuNode node = new QemuNode();
    try {
      node.launch(controlPlane, ClusterPrograms.fromEnvironment());
      return node;
    } catch (RuntimeException e) {
      ClusterException failure = node.workspace.withLogTails(e);
      node.close();
      throw failure;
    }
  }

  private void launch(ControlPlane controlPlane, ClusterPrograms programs) {
    if (!controlPlane.kubectl("get", "node", name(), "--ignore-not-found").isEmpty()) {
      throw new ClusterException("This control plane already has the node %s.".formatted(name()));
    }
    Path qemu = programs.findOnPath("qemu-system-x86_64", "qemu-system-x86");
    Path image = new GuestImage(programs, workspace).obtain();
    try {
      // QEMU's options cannot carry every character of a path, so they name only this link.
      Files.createSymbolicLink(workspace.resolve("image"), image);
    } catch (IOException e) {
      throw new ClusterException("Cannot link to %s: %s".formatted(image, e), e);
    }
    workspace.write("share/ca.crt", controlPlane.certificate());
    workspace.write(
        "share/kubeconfig", controlPlane.credentials().kubeconfig(RELAY_ADDRESS, "ca.crt"));
    // On the cgroup v1 of older releases, two emulated CPUs have locked up the guest's kernel.
    int cpus = programs.release().isEmpty() ? 2 : 1;
    workspace.serve("qemu", qemuCommand(qemu, cpus, controlPlane.port()));
    workspace.await(
        "the node to be ready", TIMEOUT, Duration.ofSeconds(2), () -> isReady(controlPlane));
  }

  private static List<String> qemuCommand(Path qemu, int cpus, int apiPort) {
    String relay = "tcp:%s-cmd:image/busybox nc 127.0.0.1 %s".formatted(RELAY_ADDRESS, apiPort);
    return Stream.of(
            List.of(qemu.toString(), "-nodefaults", "-no-reboot", "-display", "none"),
            List.of("-accel", "tcg", "-cpu", "max", "-smp", Integer.toString(cpus), "-m", "3G"),
            List.of("-kernel", "image/vmlinuz", "-initrd", "image/initrd.img"),
            List.of("-append", "console=ttyS0 quiet mitigations=off no_timer_check panic=-1"),
            List.of("-serial", "file:console.log"),
            List.of("-drive", "file=image/root.img,format=raw,if=virtio,snapshot=on"),
            List.of("-virtfs", "local,path=share,mount_tag=share,security_model=none"),
            List.of("-nic", "user,model=virtio-net-pci,restrict=on,ipv6=off,guestfwd=" + relay))
        .flatMap(List::stream)
        .toList();
  }

  private boolean isReady(ControlPlane controlPlane) {
    String readinessAndTaints = "{.status.conditions[?(@.type=='Ready')].status}{.spec.taints}";
    return controlPlane
        .kubectl("get", "node", name(), "--ignore-not-found", "-o=jsonpath=" + readinessAndTaints)
        .equals("True");
  }

  /** Returns the name of the Node object. */
  public String name() {
    return "npu-node";
  }

  /** Returns the name of the one container image that the node has, which holds BusyBox. */
  public String image() {
    return "localhost/busybox:1";
  }

  /**
   * Runs a POSIX shell script in the guest, as root, and waits up to ten minutes for its end. What
   * it starts in the background goes on. A file {@code /share/NAME.log} that it writes shows up in
   * {@link #logTails}.
   */
  public CommandResult run(String script) {
    String job = "share/jobs/" + requests.incrementAndGet();
    try {
      Files.move(
          workspace.write(job + ".draft", script), workspace.resolve(job + ".new"), ATOMIC_MOVE);
      workspace.await(
          "this script to end:\n" + script,
          TIMEOUT,
          Duration.ofMillis(100),
          () -> Files.exists(workspace.resolve(job + ".status")));
    } catch (IOException e) {
      throw new ClusterException("Cannot hand a script to the guest: " + e, e);
    } catch (ClusterException e) {
      throw workspace.withLogTails(e);
    }
    return new CommandResult(
        Integer.parseInt(workspace.read(job + ".status").strip()), workspace.read(job + ".out"));
  }

  /**
   * Copies a file or a folder to an absolute path in the guest, creating its parents. The copy
   * belongs to root, and only root can write to it. A folder is merged into one that is there.
   */
  public void copyIn(Path source, String target) {
    if (!target.startsWith("/")) {
      throw new IllegalArgumentException("The path in the guest must be absolute, got " + target);
    }
    String staged = "share/jobs/" + requests.incrementAndGet() + ".files";
    try (Stream<Path> files = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
      Path copy = workspace.resolve(staged);
      Files.createDirectories(copy.getParent());
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(source.relativize(file).toString()), COPY_ATTRIBUTES);
      }
    } catch (IOException e) {
      throw new ClusterException("Cannot copy %s: %s".formatted(source, e), e);
    }
    run("""
        set -e
        staged=/%s target='%s'
        chmod -R go-w "$staged"
        mkdir -p "$(dirname "$target")"
        cp -RT "$staged" "$target"
        rm -r "$staged"
        """
            .formatted(staged, target.replace("'", "'\\''")))
        .outputOrThrow();
  }

  /** Restarts the kubelet, and returns when the new one has opened its device plugin socket. */
  public void restartKubelet() {
    run("restart-kubelet").outputOrThrow();
  }

  /** Returns the last lines of the console and of the guest's logs, to show when a test fails. */
  public String logTails() {
    return workspace.logTails();
  }

  /** Pulls the plug, and removes the node's files. Closing again does nothing. */
  @Override
  public void close() {
    workspace.close();
  }
}
