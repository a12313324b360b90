package io.npukit.testkit.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the programs that the cluster is made of. Immutable. */
public final class ClusterPrograms {
  /** What makes a release. The client and etcd of the default release serve the older ones too. */
  private static final Set<String> RELEASED_TOGETHER =
      Set.of("kubelet", "kube-apiserver", "kube-controller-manager", "kube-scheduler");

  private final Map<String, String> environment;

  ClusterPrograms(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
  }

  /**
   * Looks where this process's {@code NPUKIT_CLUSTER_BIN} and {@code NPUKIT_CACHE} say. If {@code
   * NPUKIT_KUBERNETES} names a release, such as {@code 1.20.1}, the kubelet and the Kubernetes
   * servers come from the cache's folder {@code kubernetes-1.20.1}.
   */
  public static ClusterPrograms fromEnvironment() {
    return new ClusterPrograms(System.getenv());
  }

  /**
   * Returns the path of {@code etcd}, {@code kubectl}, {@code grpcurl} or the like.
   *
   * @throws ClusterException if it is missing; the message says how to install it
   */
  public Path find(String name) {
    String release = release();
    if (!release.isEmpty() && RELEASED_TOGETHER.contains(name)) {
      return findInRelease(name, release);
    }
    Path folder = folder("NPUKIT_CLUSTER_BIN").orElseGet(() -> cacheFolder().resolve("tools/bin"));
    Path program = folder.resolve(name);
    if (!isProgram(program)) {
      throw new ClusterException(
          ("Cannot find %s in %s. Run npukit's scripts/install-test-tools, or `micromamba create -p %s -c conda-forge"
                  + " kubernetes-server kubernetes-node kubernetes-client etcd grpcurl`, or set"
                  + " NPUKIT_CLUSTER_BIN to the folder that has it.")
              .formatted(name, folder, folder.getParent()));
    }
    return program;
  }

  /** Returns the release that was asked for; empty for the default. */
  String release() {
    return environment.getOrDefault("NPUKIT_KUBERNETES", "");
  }

  private Path findInRelease(String name, String release) {
    Path prefix = cacheFolder().resolve("kubernetes-" + release);
    Path program = prefix.resolve("bin").resolve(name);
    if (!isProgram(program)) {
      throw new ClusterException(
          ("Cannot find %1$s. Install it with `micromamba create -p %2$s -c conda-forge"
                  + " kubernetes-server=%3$s kubernetes-node=%3$s`, or unset NPUKIT_KUBERNETES.")
              .formatted(program, prefix, release));
    }
    return program;
  }

  /** Returns the path of a program that comes with the operating system. */
  Path findOnPath(String name, String debianPackage) {
    return Arrays.stream(searchPath().split(":", -1))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, name).toAbsolutePath())
        .filter(ClusterPrograms::isProgram)
        .findFirst()
        .orElseThrow(
            () ->
                new ClusterException(
                    "Cannot find %s on the PATH. On Debian, run `apt-get install %s`."
                        .formatted(name, debianPackage)));
  }

  /** The PATH, plus the folders that Debian leaves out of an ordinary user's. */
  String searchPath() {
    return environment.getOrDefault("PATH", "/usr/bin:/bin") + ":/usr/sbin:/sbin";
  }

  Path cacheFolder() {
    return folder("NPUKIT_CACHE")
        .orElseGet(
            () ->
                folder("HOME")
                    .orElseGet(() -> Path.of(System.getProperty("user.home")))
                    .resolve(".cache/npukit"));
  }

  private Optional<Path> folder(String variable) {
    return Optional.ofNullable(environment.get(variable))
        .filter(value -> !value.isEmpty())
        .map(value -> Path.of(value).toAbsolutePath());
  }

  private static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }
}
