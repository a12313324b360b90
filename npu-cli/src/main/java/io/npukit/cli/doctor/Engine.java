package io.npukit.cli.doctor;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The few settings of a container engine that matter here. Its file may also hold registry
 * passwords, so nothing else leaves the readers, not even in an error.
 *
 * @param ascendBinary the program of the Ascend runtime, if one is configured
 * @param cdiFolders where it looks for CDI specs
 */
record Engine(
    String name,
    Path file,
    Optional<String> ascendBinary,
    boolean ascendIsDefault,
    Cdi cdi,
    List<String> cdiFolders) {
  enum Cdi {
    ON,
    OFF,
    /** On in containerd 2, and off in 1.7. */
    BY_VERSION,
    UNSUPPORTED
  }

  /** Takes each runtime's program by the runtime's name. */
  static Engine of(
      String name,
      Path file,
      Map<String, String> runtimes,
      String defaultRuntime,
      Cdi cdi,
      List<String> cdiFolders) {
    Optional<String> byDefault =
        Optional.ofNullable(runtimes.get(defaultRuntime)).filter(Engine::isAscend);
    Optional<String> any =
        byDefault.or(() -> runtimes.values().stream().filter(Engine::isAscend).findFirst());
    return new Engine(name, file, any, byDefault.isPresent(), cdi, cdiFolders);
  }

  String describe() {
    return name + " (" + file + ")";
  }

  private static boolean isAscend(String binary) {
    return binary.endsWith("ascend-docker-runtime");
  }
}
