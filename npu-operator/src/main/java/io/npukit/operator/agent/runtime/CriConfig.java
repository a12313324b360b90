package io.npukit.operator.agent.runtime;

import java.util.List;
import java.util.stream.Stream;

/**
 * The settings of the plugin that serves the kubelet, as containerd will take them.
 *
 * @param target the file in which a setting wins
 * @param section that plugin's table in the target
 */
record CriConfig(TomlText target, List<String> section, Table settings, Generation generation) {
  /** What versions 1, 2 and 3 of the format call the plugin. */
  private static final List<String> PLUGIN =
      List.of("cri", "io.containerd.grpc.v1.cri", "io.containerd.cri.v1.runtime");

  /** The releases of containerd that differ in what matters here. */
  enum Generation {
    UNKNOWN,
    BEFORE_CDI,
    ONE_WITH_CDI,
    TWO
  }

  static CriConfig of(String path, List<TomlText> read, Generation reported) throws Obstacle {
    List<TomlText> files =
        read.isEmpty()
            ? List.of(
                TomlText.parse(path, "version = " + (reported == Generation.TWO ? 3 : 2) + "\n"))
            : read;
    long version = version(files.get(0), 1);
    Generation generation = version >= 3 ? Generation.TWO : reported;
    if (files.stream()
        .flatMap(file -> file.root().texts("disabled_plugins").stream())
        .anyMatch(PLUGIN::contains)) {
      throw new Obstacle(
          "CriDisabled",
          path
              + " switches the CRI plugin off, so it does not serve the kubelet. Set spec.runtime.containerd.configPath.");
    }
    if (version == 1
        && files.stream().anyMatch(file -> file.root().at("plugins", PLUGIN.get(1)).isPresent())) {
      throw new Obstacle(
          "ConfigAmbiguous",
          path
              + " is of version 1, but the CRI settings are of version 2. Set version = 2, without quotes.");
    }
    TomlText target = files.get(0);
    Table settings = Table.EMPTY;
    boolean seen = false;
    for (TomlText file : files) {
      if (file.root().at(section(file, version)).orElse("") instanceof Table own) {
        if (seen && generation == Generation.UNKNOWN) {
          throw new Obstacle(
              "ConfigAmbiguous",
              path
                  + " has CRI settings in several files, which containerd 1 and 2 read differently, and the host does not say which it has. Put them in one file.");
        }
        // containerd 1 keeps only the last file's section.
        settings = generation == Generation.TWO ? settings.merge(own) : own;
        target = file;
        seen = true;
      }
    }
    return new CriConfig(target, section(target, version), settings, generation);
  }

  /** Returns the path in the target of one of the plugin's settings. */
  List<String> key(String... setting) {
    return Stream.concat(section.stream(), Stream.of(setting)).toList();
  }

  private static List<String> section(TomlText file, long mainVersion) {
    return List.of(
        "plugins", PLUGIN.get((int) Math.min(version(file, mainVersion), PLUGIN.size()) - 1));
  }

  private static long version(TomlText file, long otherwise) {
    return file.root().at("version").orElse("") instanceof Long version && version > 0
        ? version
        : otherwise;
  }
}
