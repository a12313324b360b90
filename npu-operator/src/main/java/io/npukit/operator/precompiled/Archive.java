package io.npukit.operator.precompiled;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.command.flags.UserText;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** Reads a package: a gzipped tar file of the manifest, then the folder {@value #TREE}. */
final class Archive {
  static final String TREE = "driver";
  static final int MOST_ENTRIES = 50_000;

  private static final int BUFFER = 1 << 16;

  private Archive() {}

  static Manifest manifest(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file);
        TarArchiveInputStream tar = open(bytes)) {
      return manifest(tar);
    }
  }

  /**
   * Fills a new folder, and syncs all of it. Owners and modes are ours, not the archive's.
   *
   * @param folder with no link in its path
   */
  static void unpack(Path file, Path folder) throws IOException {
    try (InputStream bytes = Files.newInputStream(file);
        TarArchiveInputStream tar = open(bytes)) {
      Manifest manifest = manifest(tar);
      Set<Path> folders = new LinkedHashSet<>();
      makeFolder(folder, folder, folders);
      write(new ByteArrayInputStream(manifest.toBytes()), folder.resolve(Manifest.NAME), false);
      Map<Path, Path> links = new LinkedHashMap<>();
      long room = manifest.bytes();
      int entries = 0;
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        room -= entry.getRealSize();
        if (++entries > MOST_ENTRIES || folders.size() > MOST_ENTRIES || room < 0) {
          throw refusal(
              entry.getName(),
              "makes it larger than its manifest says, or than " + MOST_ENTRIES + " entries");
        }
        Path name = checkedName(entry.getName());
        Path place = folder.resolve(name);
        makeFolder(folder, entry.isDirectory() ? place : place.resolve("..").normalize(), folders);
        if (entry.isSymbolicLink()) {
          links.put(place, checkedTarget(name, entry.getLinkName()));
        } else if (entry.getLinkFlag() == TarConstants.LF_NORMAL && !entry.isSparse()) {
          write(tar, place, (entry.getMode() & 0b001_001_001) != 0);
        } else if (!entry.isDirectory()) {
          throw refusal(entry.getName(), "is no file, folder or symbolic link");
        }
      }
      if (room != 0) {
        throw new IOException(
            "The package holds less than its manifest says. Pack the driver again.");
      }
      // Links come last, so that nothing is written through one, and none lies behind another.
      for (Map.Entry<Path, Path> link : links.entrySet()) {
        Files.createSymbolicLink(link.getKey(), link.getValue());
      }
      for (Path each : folders) {
        try (FileChannel channel = FileChannel.open(each)) {
          channel.force(true);
        }
      }
    } catch (FileAlreadyExistsException e) {
      throw refusal(folder.relativize(Path.of(e.getFile())).toString(), "occurs twice");
    }
  }

  /**
   * A target may climb only at its start. Behind another link, {@code ..} could lead anywhere.
   *
   * @param link its name in the archive
   */
  static Path checkedTarget(Path link, String target) throws IOException {
    String rest = target.replaceFirst("^(\\.\\.?/)+", "");
    if (!isPlain(rest)
        || link.getNameCount() < 2
        || !link.resolveSibling(target).normalize().startsWith(TREE)
        || !link.resolveSibling(target.substring(0, target.length() - rest.length()))
            .normalize()
            .startsWith(TREE)) {
      throw refusal(link.toString(), "is a link that may lead out of the driver's tree");
    }
    return Path.of(target);
  }

  static Path checkedName(String name) throws IOException {
    if (!isPlain(name) || !Path.of(name).startsWith(TREE)) {
      throw refusal(name, "is not a plain ASCII path in the folder " + TREE);
    }
    return Path.of(name);
  }

  private static boolean isPlain(String path) {
    return path.matches("[ -~&&[^/]][ -~]{0,1023}")
        && Stream.of(path.split("/", -1)).noneMatch(part -> part.equals("..") || part.equals("."));
  }

  private static TarArchiveInputStream open(InputStream bytes) throws IOException {
    try {
      return new TarArchiveInputStream(new GZIPInputStream(bytes, BUFFER), UTF_8.name());
    } catch (ZipException | EOFException e) {
      throw new IOException(
          "The package is no precompiled archive. Build one with `npu-operator pack-driver`; a .run package needs the mode HostInstall.",
          e);
    }
  }

  private static Manifest manifest(TarArchiveInputStream tar) throws IOException {
    TarArchiveEntry first = tar.getNextEntry();
    if (first == null
        || !first.getName().equals(Manifest.NAME)
        || first.getSize() > Manifest.LONGEST) {
      throw new IOException(
          "The package does not start with a "
              + Manifest.NAME
              + ". Build it with `npu-operator pack-driver`.");
    }
    return Manifest.parse(tar.readNBytes(Manifest.LONGEST));
  }

  private static void makeFolder(Path top, Path folder, Set<Path> made) throws IOException {
    if (!made.contains(folder)) {
      if (!folder.equals(top)) {
        makeFolder(top, folder.resolve("..").normalize(), made);
      }
      Files.setPosixFilePermissions(
          Files.createDirectory(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
      made.add(folder);
    }
  }

  private static void write(InputStream content, Path file, boolean executable) throws IOException {
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      content.transferTo(Channels.newOutputStream(channel));
      Files.setPosixFilePermissions(
          file, PosixFilePermissions.fromString(executable ? "rwxr-xr-x" : "rw-r--r--"));
      channel.force(true);
    }
  }

  private static IOException refusal(String name, String complaint) {
    return new IOException("The package's entry %s %s.".formatted(UserText.show(name), complaint));
  }
}
