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
 * when this is closed or the JVM dies. {@link #bootWithSystemd} gives a Debian system instead.
 *
 * <p>The guest can reach only the API server. Pods must use {@link #image()}, and on a node without
 * systemd set {@code hostNetwork: true}. Emulation is slow: share one node among tests, and wait on
 * conditions.
 *
 * <p>Thread-safe. Every failure is a {@link ClusterException}.
 */
public final class QemuNode implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final int BOOTS = 3;
  private static final String RELAY_ADDRESS = "10.0.2.100:6443";
  private static final String RESTART_KUBELET_UNIT =
      """
      set -e
      socket=/var/lib/kubelet/device-plugins/kubelet.sock
      systemctl stop kubelet
      rm -f $socket
      systemctl start kubelet
      until [ -S $socket ]; do sleep 1; done
      """;

  // After a reset within one QEMU, the kernel can crawl for minutes. So each boot has a new
  // process,
  // and the disk is a copy that outlasts it.
  private static final String BOOT_AGAIN_AND_AGAIN =
      """
      cp --sparse=always --no-preserve=mode image/root.img root.img || exit
      while setpriv --pdeathsig KILL "$@"; do :; done
      exit 1
      """;

  private final Workspace workspace = new Workspace("node");
  private final AtomicInteger requests = new AtomicInteger();
  private final boolean withSystemd;

  private QemuNode(boolean withSystemd) {
    this.withSystemd = withSystemd;
  }

  /**
   * Boots a node, and returns when it is ready for pods. A control plane takes one such node.
   *
   * <p>The first call needs Debian 12 and its package mirror, to build the guest's image. Later
   * calls find the image in the cache.
   */
  public static QemuNode boot(ControlPlane controlPlane) {
    return boot(controlPlane, false, BOOTS);
  }

  /**
   * Does as {@link #boot(ControlPlane)}, for a node that is a small Debian 12 with systemd as PID
   * 1. It has bash, the GNU tools, {@code useradd} and {@code chattr}, a {@code noexec} {@code
   * /tmp}, and no Java. The kubelet and containerd are the units of those names, and the journal
   * shows up in {@link #logTails}. Its pods may have a network of their own, from which they reach
   * the API server's Service. It needs Kubernetes 1.25 or later.
   */
  public static QemuNode bootWithSystemd(ControlPlane controlPlane) {
    return boot(controlPlane, true, BOOTS);
  }

  private static QemuNode boot(ControlPlane controlPlane, boolean withSystemd, int tries) {
    QemuNode node = new QemuNode(withSystemd);
    try {
      node.launch(controlPlane, ClusterPrograms.fromEnvironment());
      return node;
    } catch (RuntimeException e) {
      ClusterException failure = node.workspace.withLogTails(e);
      boolean again = tries > 1 && node.isLockedUp();
      node.close();
      if (!again) {
        throw failure;
      }
    }
    controlPlane.kubectl("delete", "node", node.name(), "--ignore-not-found");
    return boot(controlPlane, withSystemd, tries - 1);
  }

  /** With two emulated CPUs, the kernel now and then hangs for good as the kubelet starts. */
  private boolean isLockedUp() {
    return Files.exists(workspace.resolve("console.log"))
        && workspace.read("console.log").contains("soft lockup");
  }

  private void launch(ControlPlane controlPlane, ClusterPrograms programs) {
    if (!controlPlane.kubectl("get", "node", name(), "--ignore-not-found").isEmpty()) {
      throw new ClusterException("This control plane already has the node %s.".formatted(name()));
    }
    Path qemu = programs.findOnPath("qemu-system-x86_64", "qemu-system-x86");
    GuestImage images = new GuestImage(programs, workspace);
    Path image = withSystemd ? images.obtainWithSystemd() : images.obtain();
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

  private List<String> qemuCommand(Path qemu, int cpus, int apiPort) {
    String relay = "tcp:%s-cmd:image/busybox nc 127.0.0.1 %s".formatted(RELAY_ADDRESS, apiPort);
    String kernelOptions = "console=ttyS0 quiet mitigations=off no_timer_check npukit.guest";
    String disk = withSystemd ? "file=root.img,cache=unsafe" : "file=image/root.img,snapshot=on";
    return Stream.of(
            withSystemd ? List.of("sh", "-c", BOOT_AGAIN_AND_AGAIN, "sh") : List.<String>of(),
            List.of(qemu.toString(), "-nodefaults", "-display", "none", "-no-reboot"),
            List.of("-accel", "tcg", "-cpu", "max", "-smp", Integer.toString(cpus), "-m", "3G"),
            List.of("-kernel", "image/vmlinuz", "-initrd", "image/initrd.img"),
            // Where the guest boots again, a reboot after a panic would hide the panic.
            List.of("-append", kernelOptions + (withSystemd ? "" : " panic=-1")),
            List.of("-chardev", "file,id=console,path=console.log,append=on"),
            List.of("-serial", "chardev:console"),
            List.of("-drive", disk + ",format=raw,if=virtio"),
            List.of("-virtfs", "local,path=share,mount_tag=share,security_model=none"),
            List.of("-nic", "user,model=virtio-net-pci,restrict=on,ipv6=off,guestfwd=" + relay))
        .flatMap(List::stream)
        .toList();
  }

  private boolean isReady(ControlPlane controlPlane) {
    if (isLockedUp()) {
      throw new ClusterException("The guest's kernel has locked up. Run the test again.");
    }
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
    String job = submit(script);
    try {
      workspace.await(
          "this script to end:\n" + script,
          TIMEOUT,
          Duration.ofMillis(100),
          () -> Files.exists(workspace.resolve(job + ".status")));
    } catch (ClusterException e) {
      throw workspace.withLogTails(e);
    }
    return new CommandResult(
        Integer.parseInt(workspace.read(job + ".status").strip()), workspace.read(job + ".out"));
  }

  private String submit(String script) {
    String job = "share/jobs/" + requests.incrementAndGet();
    try {
      Files.move(
          workspace.write(job + ".draft", script), workspace.resolve(job + ".new"), ATOMIC_MOVE);
    } catch (IOException e) {
      throw new ClusterException("Cannot hand a script to the guest: " + e, e);
    }
    return job;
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
    run(withSystemd ? RESTART_KUBELET_UNIT : "restart-kubelet").outputOrThrow();
  }

  /**
   * Reboots a node with systemd, which keeps its disk, and returns when it runs scripts again. Its
   * Node object may show the state from before for some time yet.
   *
   * @throws IllegalStateException if the node has no systemd
   */
  public void reboot() {
    if (!withSystemd) {
      throw new IllegalStateException("Only a node from bootWithSystemd outlives a reboot.");
    }
    String before = run("cat /proc/sys/kernel/random/boot_id").outputOrThrow();
    // Not through run, since the shutdown may end the script before it has reported.
    submit("systemctl reboot");
    try {
      workspace.await(
          "the node to reboot",
          TIMEOUT,
          Duration.ofMillis(500),
          () -> !List.of(before, "").contains(workspace.read("share/boot-id")));
    } catch (ClusterException e) {
      throw workspace.withLogTails(e);
    }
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
