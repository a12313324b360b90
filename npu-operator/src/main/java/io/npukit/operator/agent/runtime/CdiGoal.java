package io.npukit.operator.agent.runtime;

import io.npukit.operator.api.Blocker;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** CDI, with the folder in which the plugin writes its spec. */
record CdiGoal() implements Goal {
  private static final String SWITCH = "enable_cdi";
  private static final String FOLDERS = "cdi_spec_dirs";
  private static final String FOLDER = "/var/run/cdi";

  @Override
  public Optional<Blocker> lack(CriConfig config) throws Obstacle {
    if (config.generation() == CriConfig.Generation.BEFORE_CDI) {
      throw new Obstacle(
          "CdiUnsupported",
          "containerd has CDI from 1.7 on. Upgrade it, or choose another integration.");
    } else if (!isOn(config)) {
      return Optional.of(new Blocker("CdiOff", "containerd needs " + SWITCH + " = true."));
    } else if (!readsOurFolder(config)) {
      return Optional.of(
          new Blocker("CdiOff", "containerd needs " + FOLDER + " in " + FOLDERS + "."));
    }
    return Optional.empty();
  }

  @Override
  public TomlText supply(CriConfig config) throws Obstacle {
    TomlText file = isOn(config) ? config.target() : config.target().set(config.key(SWITCH), true);
    return readsOurFolder(config)
        ? file
        : file.set(
            config.key(FOLDERS),
            Stream.concat(Stream.of(FOLDER), config.settings().texts(FOLDERS).stream()).toList());
  }

  @Override
  public Table essence(CriConfig config) {
    return config
        .settings()
        .table("containerd", "runtimes", "runc")
        .with(List.of(FOLDERS), config.settings().texts(FOLDERS));
  }

  private static boolean isOn(CriConfig config) {
    return config
        .settings()
        .at(SWITCH)
        .orElse(config.generation() == CriConfig.Generation.TWO)
        .equals(true);
  }

  /** It is among the default ones. */
  private static boolean readsOurFolder(CriConfig config) {
    return config.settings().at(FOLDERS).isEmpty()
        || config.settings().texts(FOLDERS).stream()
            .anyMatch(folder -> folder.matches("(/var)?/run/cdi/?"));
  }
}
