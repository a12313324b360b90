package io.npukit.operator.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A node: its files, and its programs. Only programs inside the root ever run, and none through a
 * shell's command line. Thread-safe.
 */
public final class Host {
  /** Tells the programs of a host that is only a folder where that folder is. */
  public static final String ROOT_VARIABLE = "NPUKIT_HOST_ROOT";

  private static final List<String> PROGRAM_FOLDERS =
      List.of("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin");

  private final HostTree files;
  private final boolean entered;

  private Host(HostTree files, boolean entered) {
    this.files = files;
    this.entered = entered;
  }

  /** Returns the host in a folder. Its programs run in this process's own mount namespace. */
  public static Host at(Path root) throws IOException {
    return new Host(new HostTree(root), false);
  }

  /**
   * Returns the host of this pod. Its programs run in the mount namespace of process 1.
   *
   * @throws IOException unless the root is that of process 1, and is not this process's own
   */
  public static Host entered(Path root) throws IOException {
    return entered(root, Path.of("/proc/1/root"), Path.of("/"));
  }

  static Host entered(Path root, Path rootOfInit, Path ownRoot) throws IOException {
    HostTree files = new HostTree(root);
    if (Files.isSameFile(root, ownRoot)
        || !Files.isDirectory(rootOfInit)
        || !Files.isSameFile(root, rootOfInit)) {
      throw new IOException(
          ("Cannot enter the host: %s must be the root of process 1, and not this program's own."
                  + " Run in a privileged pod with hostPID and the host's / mounted there.")
              .formatted(root));
    }
    return new Host(files, true);
  }

  /** Returns the host's files. */
  public HostTree files() {
    return files;
  }

  /** Tells whether programs run in the host's mount namespace, from a pod. */
  public boolean isEntered() {
    return entered;
  }

  /** Returns a host path as a program that {@link #run} starts must be given it. */
  public String argument(String hostPath) throws IOException {
    Path resolved = files.resolve(hostPath);
    return entered ? files.hostPath(resolved) : resolved.toString();
  }

  /** Tells whether the host has a program, given by name or by host path. */
  public boolean has(String program) throws IOException {
    return find(program).isPresent();
  }

  /**
   * Returns a program as another program that is to start it must be given it.
   *
   * @throws IOException if the host does not have it
   */
  public String program(String program) throws IOException {
    String found =
        find(program).orElseThrow(() -> new IOException("The host has no " + program + "."));
    // The name is kept where that is safe: reboot and modprobe are links, and act by their names.
    if (entered) {
      return found;
    }
    Path named = files.entry(found);
    Path real = files.resolve(found);
    return (Files.exists(named) && named.toRealPath().equals(real) ? named : real).toString();
  }

  /** As {@link #run(Duration, List, Map)}, with no more variables. */
  public Ran run(Duration deadline, String... command) throws IOException {
    return run(deadline, List.of(command), Map.of());
  }

  /**
   * Runs a program to its end, in the root, with no input and none of this process's variables.
   *
   * @param command the program's name or host path, then its arguments. Paths among those come from
   *     {@link #argument}.
   * @throws IOException if the host lacks the program, or the deadline passes. Any exit status is a
   *     result.
   */
  public Ran run(Duration deadline, List<String> command, Map<String, String> variables)
      throws IOException {
    return Child.start(command.get(0), builder(command, variables)).await(deadline);
  }

  /** Returns what {@link #run} would start, for a caller that will not wait for the end. */
  public ProcessBuilder builder(List<String> command, Map<String, String> variables)
      throws IOException {
    List<String> line = new ArrayList<>();
    if (entered) {
      line.addAll(List.of("nsenter", "-t", "1", "-m", "--"));
    }
    line.add(program(command.get(0)));
    line.addAll(command.subList(1, command.size()));
    ProcessBuilder builder = new ProcessBuilder(line).directory(files.root().toFile());
    builder.environment().clear();
    builder.environment().putAll(variables);
    builder.environment().putAll(environment());
    return builder;
  }

  /** Returns the variables that every program gets. */
  public Map<String, String> environment() throws IOException {
    List<String> path = new ArrayList<>();
    for (String folder : PROGRAM_FOLDERS) {
      path.add(entered ? folder : argument(folder));
    }
    Map<String, String> variables = new TreeMap<>();
    variables.put("PATH", String.join(":", path));
    variables.put("HOME", argument("/root"));
    variables.put("LC_ALL", "C");
    if (!entered) {
      variables.put(ROOT_VARIABLE, files.root().toString());
    }
    return variables;
  }

  private Optional<String> find(String program) throws IOException {
    List<String> places =
        program.contains("/")
            ? List.of(program)
            : PROGRAM_FOLDERS.stream().map(folder -> folder + "/" + program).toList();
    for (String place : places) {
      Path file = files.resolve(place);
      if (Files.isRegularFile(file) && Files.isExecutable(file)) {
        return Optional.of(place);
      }
    }
    return Optional.empty();
  }
}
