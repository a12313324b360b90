package io.npukit.operator.agent.facts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.npukit.operator.host.HostTree;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The host's table of mounts. */
public final class Mounts {
  private Mounts() {}

  /**
   * Tells whether a host path, which need not exist, is on a read-only mount.
   *
   * @throws IOException also if the host has no table
   */
  public static boolean isReadOnly(HostTree files, String hostPath) throws IOException {
    Path path = Path.of(files.hostPath(files.resolve(hostPath)));
    // In a pod, /proc/mounts is the container's own table.
    Path table = files.resolve(files.exists("/proc/1/mounts") ? "/proc/1/mounts" : "/proc/mounts");
    int depth = -1;
    boolean readOnly = false;
    try (BufferedReader lines = Files.newBufferedReader(table, ISO_8859_1)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] fields = line.strip().split("\\s+", -1);
        if (fields.length < 4 || !(path + "/").startsWith(fields[1].replaceFirst("/?$", "/"))) {
          continue;
        }
        // Of two mounts in one place, the later hides the earlier.
        if (fields[1].length() >= depth) {
          depth = fields[1].length();
          readOnly = List.of(fields[3].split(",", -1)).contains("ro");
        }
      }
    }
    return readOnly;
  }
}
