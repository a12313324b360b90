package io.npukit.plugin;

import io.npukit.node.NodeSettings;
import io.npukit.plugin.flags.Settings;
import io.npukit.volcano.NameCustomization;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** What the plugin would make of its flags, for {@code npukit doctor}. Changes nothing. */
public final class Preview {
  private Preview() {}

  /** Returns the settings that the node would be followed with. */
  public static NodeSettings node(Settings flags, Map<String, String> environment) {
    return Wiring.node(flags, environment);
  }

  /**
   * Returns the custom names on a host.
   *
   * @throws IOException if their file would stop the plugin's start
   */
  public static NameCustomization names(Path hostRoot) throws IOException {
    return NameFile.read(hostRoot);
  }
}
