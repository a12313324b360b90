package io.npukit.operator.agent.runtime;

import io.npukit.operator.api.Blocker;
import java.util.Optional;

/** One way for containers to get their chips, as settings of containerd. Pure. */
interface Goal {
  /** Returns what the configuration lacks. */
  Optional<Blocker> lack(CriConfig config) throws Obstacle;

  /** Returns the target file with that supplied. */
  TomlText supply(CriConfig config) throws Obstacle;

  /** Returns the settings that the goal rests on. */
  Table essence(CriConfig config);
}
