package io.npukit.dcmi;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Finds the first trusted library: in the given folders, the loader's cache, the usual folders. */
record LibrarySearch(TrustRules rules, Path loaderCache, List<String> usualFolders) {
  private static final String NAME = "libdcmi.so";
  private static final int LONGEST_LIBRARY_PATH = 1024;
  private static final int MOST_CACHE_BYTES = 16 << 20;

  static LibrarySearch onThisHost(TrustRules rules) {
    return new LibrarySearch(
        rules,
        Path.of("/etc/ld.so.cache"),
        List.of(
            "/usr/local/Ascend/driver/lib64",
            "/usr/local/Ascend/driver/lib64/driver",
            "/usr/local/Ascend/driver/lib64/common",
            "/usr/local/dcmi",
            "/usr/lib64"));
  }

  /** Returns the library's real path. */
  Path find(String libraryPath) throws DriverException {
    if (libraryPath.length() > LONGEST_LIBRARY_PATH) {
      throw new DriverException(
          DriverException.Kind.UNTRUSTED,
          "LD_LIBRARY_PATH has %d characters. Shorten it to at most %d."
              .formatted(libraryPath.length(), LONGEST_LIBRARY_PATH));
    }
    Set<String> tried = new HashSet<>();
    List<DriverException> refusals = new ArrayList<>();
    Optional<Path> found =
        firstTrusted(List.of(libraryPath.split("[:;]")), tried, refusals)
            .or(() -> firstTrusted(foldersInLoaderCache(), tried, refusals))
            .or(() -> firstTrusted(usualFolders, tried, refusals));
    if (found.isPresent()) {
      for (DriverException refusal : refusals) {
        LoggerFactory.getLogger(LibrarySearch.class)
            .warn("{} Using {} instead.", refusal.getMessage(), found.get());
      }
      return found.get();
    }
    if (!refusals.isEmpty()) {
      throw new DriverException(
          refusals.get(0).kind(),
          String.join(" ", refusals.stream().map(DriverException::getMessage).toList()),
          refusals.get(0).getCause());
    }
    throw new DriverException(
        DriverException.Kind.NOT_FOUND,
        ("No %s in the absolute folders of LD_LIBRARY_PATH (\"%s\"), in %s, or in %s. If this node"
                + " has NPUs, install the Ascend driver, mount /usr/local/Ascend/driver into the"
                + " pod and list its library folders in LD_LIBRARY_PATH.")
            .formatted(
                NAME, Text.oneLine(libraryPath), loaderCache, String.join(", ", usualFolders)));
  }

  private Optional<Path> firstTrusted(
      List<String> folders, Set<String> tried, List<DriverException> refusals) {
    for (String folder : folders) {
      // To the system's loader, an empty or relative entry means the working directory.
      if (folder.startsWith("/") && tried.add(folder)) {
        try {
          if (exists(folder)) {
            return Optional.of(rules.check(Path.of(folder, NAME)));
          }
        } catch (DriverException e) {
          refusals.add(e);
        } catch (IOException e) {
          refusals.add(unreadable(Path.of(folder, NAME), e));
        }
      }
    }
    return Optional.empty();
  }

  /** A dangling link or a closed folder is a broken driver, which must not pass for none. */
  private static boolean exists(String folder) throws AccessDeniedException {
    try {
      Files.readAttributes(
          Path.of(folder, NAME), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return true;
    } catch (AccessDeniedException e) {
      throw e;
    } catch (IOException | InvalidPathException e) {
      return false;
    }
  }

  static DriverException unreadable(Path library, IOException cause) {
    String problem =
        cause instanceof AccessDeniedException
            ? "permission denied. Run as root, or as a user who may read the driver's folders."
            : "it leads to no file ("
                + cause.getMessage()
                + "). Mount the link's target too, or reinstall the driver.";
    return new DriverException(
        DriverException.Kind.CANNOT_LOAD,
        Text.oneLine("Cannot read " + library + ": " + problem),
        cause);
  }

  /** Every format of the cache holds its paths as C strings, so no ldconfig has to run. */
  private List<String> foldersInLoaderCache() {
    if (!Files.isRegularFile(loaderCache)) {
      return List.of(); // Many images have no cache.
    }
    String cache;
    try (InputStream in = Files.newInputStream(loaderCache)) {
      cache = new String(in.readNBytes(MOST_CACHE_BYTES), StandardCharsets.UTF_8);
    } catch (IOException e) {
      return List.of();
    }
    String ending = "/" + NAME + "\0";
    List<String> folders = new ArrayList<>();
    for (int at = cache.indexOf(ending); at >= 0; at = cache.indexOf(ending, at + 1)) {
      folders.add(cache.substring(cache.lastIndexOf('\0', at) + 1, at));
    }
    return folders;
  }
}
