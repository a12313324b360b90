package io.npukit.cli.doctor;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;

/** Reads containerd's configuration, with the files that it imports. */
final class ContainerdConfig {
  static final List<String> FILES =
      List.of(
          "/etc/containerd/config.toml",
          "/var/lib/rancher/k3s/agent/etc/containerd/config.toml",
          "/var/lib/rancher/rke2/agent/etc/containerd/config.toml");

  /** What versions 1, 2 and 3 of the format call the plugin that serves the kubelet. */
  private static final List<String> CRI =
      List.of("cri", "io.containerd.grpc.v1.cri", "io.containerd.cri.v1.runtime");

  private static final int MOST_IMPORTS = 32;

  /** Far more than any real file has. A MiB of values takes the parser many seconds. */
  private static final int MOST_BYTES = 128 << 10;

  /** The main file first; a later one wins. */
  private final List<TomlTable> files;

  private ContainerdConfig(List<TomlTable> files) {
    this.files = files;
  }

  /**
   * Returns nothing if the file is absent, or if this containerd serves only Docker.
   *
   * @param out gets a warning if the files' meaning depends on containerd's version
   */
  static Optional<Engine> read(Patient patient, String hostPath, Findings out) throws IOException {
    Path file = patient.host(hostPath);
    Optional<TomlTable> main = parse(file);
    if (main.isEmpty()
        || strings(at(main.get(), List.of("disabled_plugins"))).stream().anyMatch(CRI::contains)) {
      return Optional.empty();
    }
    Map<Path, TomlTable> files = new LinkedHashMap<>(Map.of(file, main.get()));
    Deque<Path> pending = new ArrayDeque<>(imports(patient, file, main.get()));
    while (!pending.isEmpty()) {
      Path next = pending.remove();
      // The output of `containerd config dump` imports itself.
      Optional<TomlTable> table = files.containsKey(next) ? Optional.empty() : parse(next);
      if (table.isPresent()) {
        if (files.size() > MOST_IMPORTS) {
          throw new IOException(file + " imports more than " + MOST_IMPORTS + " files");
        }
        files.put(next, table.get());
        pending.addAll(imports(patient, next, table.get()));
      }
    }
    boolean second = at(main.get(), List.of("version")) instanceof Long version && version >= 3;
    ContainerdConfig merged = new ContainerdConfig(List.copyOf(files.values()));
    Engine engine = merged.engine(file, second);
    if (!second && !merged.withLastCriSectionAlone().engine(file, false).equals(engine)) {
      out.warning(
          engine.describe()
              + " has CRI settings in several files, and containerd 1 keeps only the last file's.",
          "Unless this is containerd 2, put them in one file; `containerd config dump` shows what counts.");
    }
    return Optional.of(engine);
  }

  /** A relative pattern starts at the importing file's folder. */
  private static List<Path> imports(Patient patient, Path file, TomlTable table)
      throws IOException {
    Object patterns = at(table, List.of("imports"));
    if (patterns != null && !(patterns instanceof TomlArray)) {
      throw new IOException(file + " does not give its imports as a list");
    }
    List<Path> found = new ArrayList<>();
    for (String pattern : strings(patterns)) {
      try {
        Path glob =
            pattern.startsWith("/")
                ? patient.host(pattern)
                : file.resolveSibling(pattern).normalize();
        found.addAll(
            HostFiles.list(
                requireNonNullElse(glob.getParent(), glob), String.valueOf(glob.getFileName())));
      } catch (InvalidPathException | PatternSyntaxException e) {
        throw new IOException(file + " has an import that is no file's name or pattern");
      }
    }
    return found;
  }

  private ContainerdConfig withLastCriSectionAlone() {
    Optional<TomlTable> last =
        files.stream().filter(ContainerdConfig::hasCriSection).reduce((earlier, later) -> later);
    return new ContainerdConfig(
        Stream.concat(files.stream().filter(file -> !hasCriSection(file)), last.stream()).toList());
  }

  private static boolean hasCriSection(TomlTable file) {
    return CRI.stream().anyMatch(plugin -> at(file, List.of("plugins", plugin)) != null);
  }

  private Engine engine(Path file, boolean isContainerd2) throws IOException {
    if (last("enable_cdi").filter(value -> !(value instanceof Boolean)).isPresent()) {
      throw new IOException(file + " sets enable_cdi to neither true nor false");
    }
    Map<String, String> runtimes = new TreeMap<>();
    for (Object table : values("containerd", "runtimes")) {
      if (table instanceof TomlTable all) {
        for (String name : all.keySet()) {
          last("containerd", "runtimes", name, "options", "BinaryName")
              .ifPresent(binary -> runtimes.put(name, binary.toString()));
        }
      }
    }
    // The shim of containerd 1.4 and before names its program in the plugin "linux".
    for (TomlTable table : files) {
      for (String shim : List.of("linux", "io.containerd.runtime.v1.linux")) {
        if (at(table, List.of("plugins", shim, "runtime")) instanceof String binary
            && last("containerd", "runtimes", "runc", "runtime_type")
                .equals(Optional.of("io.containerd.runtime.v1.linux"))) {
          runtimes.put("runc", binary);
        }
      }
    }
    Engine.Cdi cdi =
        last("enable_cdi")
            .map(on -> on.equals(true) ? Engine.Cdi.ON : Engine.Cdi.OFF)
            .orElse(isContainerd2 ? Engine.Cdi.ON : Engine.Cdi.BY_VERSION);
    return Engine.of(
        "containerd",
        file,
        runtimes,
        last("containerd", "default_runtime_name").orElse("runc").toString(),
        cdi,
        last("cdi_spec_dirs")
            .map(ContainerdConfig::strings)
            .orElse(List.of("/etc/cdi", "/var/run/cdi")));
  }

  private Optional<Object> last(String... keys) {
    return values(keys).stream().reduce((earlier, later) -> later);
  }

  private List<Object> values(String... keys) {
    List<Object> values = new ArrayList<>();
    for (TomlTable file : files) {
      for (String plugin : CRI) {
        Object value =
            at(file, Stream.concat(Stream.of("plugins", plugin), Stream.of(keys)).toList());
        if (value != null) {
          values.add(value);
        }
      }
    }
    return values;
  }

  /** As in containerd, a key's letter case does not matter. */
  private static @Nullable Object at(TomlTable root, List<String> keys) {
    Object value = root;
    for (String key : keys) {
      if (!(value instanceof TomlTable table)) {
        return null;
      }
      value =
          table.get(
              List.of(
                  table.keySet().stream().filter(key::equalsIgnoreCase).findFirst().orElse(key)));
    }
    return value;
  }

  private static List<String> strings(@Nullable Object value) {
    return value instanceof TomlArray array
        ? array.toList().stream().map(String::valueOf).toList()
        : List.of();
  }

  private static Optional<TomlTable> parse(Path file) throws IOException {
    Optional<TomlParseResult> result = HostFiles.text(file, MOST_BYTES).map(Toml::parse);
    if (result.isPresent() && result.get().hasErrors()) {
      throw new IOException(
          "%s is not valid TOML at line %d"
              .formatted(file, result.get().errors().get(0).position().line()));
    }
    return result.map(TomlTable.class::cast);
  }
}
