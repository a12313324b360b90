package io.npukit.dcmi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The libraries of a driver in a place that the system's loader does not know. */
record DriverTree(Path root, TrustRules rules) {
  private static final String NAME = "libdcmi.so";
  private static final List<String> FOLDERS = List.of("lib64", "lib64/driver", "lib64/common");

  /** Returns the real path of the tree's own library. Another driver's never stands in for it. */
  Path library() throws DriverException {
    return find(NAME)
        .orElseThrow(
            () ->
                new DriverException(
                    DriverException.Kind.NOT_FOUND,
                    Text.oneLine(
                        ("No %s in %s under %s. If this node has NPUs, install the Ascend driver,"
                                + " and mount its folder there.")
                            .formatted(NAME, String.join(", ", FOLDERS), root))));
  }

  /** Returns what a library needs of the tree, each file after all that it needs in turn. */
  List<Path> dependencies(Path library) throws DriverException {
    List<Path> ordered = new ArrayList<>();
    collect(library, new HashSet<>(Set.of(library)), ordered);
    return ordered;
  }

  private void collect(Path library, Set<Path> seen, List<Path> ordered) throws DriverException {
    for (String name : ElfNeeds.of(library)) {
      Optional<Path> needed = name.contains("/") ? Optional.empty() : find(name);
      if (needed.isPresent() && seen.add(needed.get())) {
        collect(needed.get(), seen, ordered);
        ordered.add(needed.get());
      }
    }
  }

  private Optional<Path> find(String name) throws DriverException {
    for (String folder : FOLDERS) {
      Path file = root.resolve(folder).resolve(name);
      try {
        if (!isAbsent(file)) {
          return Optional.of(rules.check(file));
        }
      } catch (IOException e) {
        throw LibrarySearch.unreadable(file, e);
      }
    }
    return Optional.empty();
  }

  /** A closed folder throws, since a broken driver must not pass for none. */
  private static boolean isAbsent(Path file) throws IOException {
    try {
      Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return false;
    } catch (NoSuchFileException e) {
      return true;
    }
  }
}
