package io.npukit.cli.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Whom the doctor runs as. It works rights out, because trying a write would change the node.
 *
 * @param overridesModes whether it has {@code CAP_DAC_OVERRIDE}
 */
record User(int uid, Set<Integer> groups, boolean overridesModes) {
  private static final long CAP_DAC_OVERRIDE = 1 << 1;
  private static final int WRITE_AND_ENTER = 0b011;

  static User ofThisProcess() throws IOException {
    Map<String, List<String>> status = new HashMap<>();
    for (String line : Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1)) {
      List<String> words = List.of(line.strip().split("\\s+", -1));
      status.put(words.get(0), words.subList(1, words.size()));
    }
    Set<Integer> groups = new HashSet<>();
    status
        .getOrDefault("Groups:", List.of())
        .forEach(id -> groups.add(Integer.parseUnsignedInt(id)));
    groups.add(Integer.parseUnsignedInt(requireNonNull(status.get("Gid:")).get(1)));
    long capabilities = Long.parseUnsignedLong(requireNonNull(status.get("CapEff:")).get(0), 16);
    return new User(
        Integer.parseUnsignedInt(requireNonNull(status.get("Uid:")).get(1)),
        groups,
        (capabilities & CAP_DAC_OVERRIDE) != 0);
  }

  /** Returns why this user could not create files in the folder, after making it if need be. */
  Optional<String> cannotWriteIn(Path folder) throws IOException {
    Optional<Stat> found;
    try {
      found = Stat.of(folder);
    } catch (AccessDeniedException e) {
      return Optional.of("User %d may not reach %s.".formatted(uid, folder));
    }
    if (found.isEmpty()) {
      return cannotWriteIn(requireNonNull(folder.getParent()));
    }
    Stat stat = found.get();
    if (!stat.isFolder()) {
      return Optional.of(folder + " is not a folder.");
    }
    if (isMountedReadOnly(folder)) {
      return Optional.of(folder + " is mounted read-only.");
    }
    int shift = stat.uid() == uid ? 6 : groups.contains(stat.gid()) ? 3 : 0;
    return overridesModes || ((stat.mode() >> shift) & WRITE_AND_ENTER) == WRITE_AND_ENTER
        ? Optional.empty()
        : Optional.of("User %d may not write in %s (%s).".formatted(uid, folder, stat.describe()));
  }

  private static boolean isMountedReadOnly(Path folder) {
    try {
      return Files.getFileStore(folder).isReadOnly();
    } catch (IOException notInTheMountTable) {
      return false;
    }
  }
}
