package io.npukit.operator.agent.runtime;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The handler {@code ascend}: runc's settings, with Ascend Docker Runtime as the program. */
record HandlerGoal(String binary) implements Goal {
  private static final String SHIM = "io.containerd.runc.v2";
  private static final List<String> TYPE = List.of("runtime_type");
  private static final List<String> BINARY = List.of("options", "BinaryName");
  private static final List<String> CGROUP = List.of("options", "SystemdCgroup");

  @Override
  public Optional<Blocker> lack(CriConfig config) {
    Table handler = essence(config);
    if (handler.equals(Table.EMPTY)) {
      return Optional.of(
          new Blocker("HandlerMissing", "containerd has no handler " + Names.RUNTIME_CLASS + "."));
    }
    return repairs(config).keySet().stream()
        .findFirst()
        .map(
            key ->
                new Blocker(
                    "HandlerWrong",
                    "containerd's handler %s needs %s = %s."
                        .formatted(
                            Names.RUNTIME_CLASS,
                            String.join(".", key),
                            TomlText.literal(Objects.requireNonNull(repairs(config).get(key))))));
  }

  @Override
  public TomlText supply(CriConfig config) throws Obstacle {
    Table runc = model(config);
    if (config.settings().at("systemd_cgroup").equals(Optional.of(true))
        || !runsAProgram(runc.at(TYPE).orElse(SHIM))) {
      throw new Obstacle(
          "CannotEdit",
          "containerd's default runtime is not on runc's shim, so its settings cannot be copied. Add the handler by hand.");
    }
    TomlText file = config.target();
    // In containerd 1, a file that names any runtime replaces the built-in list, and runc with it.
    if (runtimes(config).equals(Table.EMPTY) && config.generation() != CriConfig.Generation.TWO) {
      file = file.set(config.key("containerd", "runtimes", "runc"), Table.EMPTY.with(TYPE, SHIM));
    }
    List<String> handler = config.key("containerd", "runtimes", Names.RUNTIME_CLASS);
    if (runtimes(config).entries().get(Names.RUNTIME_CLASS) == null) {
      return file.set(handler, runc.with(TYPE, runc.at(TYPE).orElse(SHIM)).with(BINARY, binary));
    }
    for (Map.Entry<List<String>, Object> repair : repairs(config).entrySet()) {
      file =
          file.set(
              Stream.concat(handler.stream(), repair.getKey().stream()).toList(),
              repair.getValue());
    }
    return file;
  }

  @Override
  public Table essence(CriConfig config) {
    return config.settings().table("containerd", "runtimes", Names.RUNTIME_CLASS);
  }

  /** An admin's other settings in the handler stay. */
  private Map<List<String>, Object> repairs(CriConfig config) {
    Table handler = essence(config);
    Map<List<String>, Object> repairs = new LinkedHashMap<>();
    if (!handler.at(BINARY).equals(Optional.of(binary))) {
      repairs.put(BINARY, binary);
    }
    if (!runsAProgram(handler.at(TYPE).orElse(""))) {
      repairs.put(TYPE, SHIM);
    }
    // The kubelet has one cgroup driver for all its pods.
    Optional<Object> cgroup = model(config).at(CGROUP);
    if (cgroup.isPresent() && !handler.at(CGROUP).orElse(false).equals(cgroup.get())) {
      repairs.put(CGROUP, cgroup.get());
    }
    return repairs;
  }

  /** Returns runc's settings; on a node that has no such handler, those of its default one. */
  private static Table model(CriConfig config) {
    Table runtimes = runtimes(config);
    Object fallback = config.settings().at("containerd", "default_runtime_name").orElse("runc");
    return runtimes.table(runtimes.at("runc").isPresent() ? "runc" : fallback.toString());
  }

  private static boolean runsAProgram(Object shim) {
    return shim.equals(SHIM) || shim.equals("io.containerd.runc.v1");
  }

  private static Table runtimes(CriConfig config) {
    return config.settings().table("containerd", "runtimes");
  }
}
