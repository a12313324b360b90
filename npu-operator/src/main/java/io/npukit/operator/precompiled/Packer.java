package io.npukit.operator.precompiled;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.operator.host.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * Builds a precompiled archive. The same tree gives the same bytes, whatever its times and owners.
 *
 * @param tree the folder {@code driver} of the vendor's package, unpacked after a repack
 * @param kernel empty for the one that the modules name
 * @param skippedModules those to leave out, by name
 */
public record Packer(Path tree, String chip, String os, String kernel, Set<String> skippedModules) {
  /** An archive that has been written. */
  public record Packed(Manifest manifest, String sha256) {}

  /** Packs every module, for the kernel that they name. */
  public Packer(Path tree, String chip, String os) {
    this(tree, chip, os, "", Set.of());
  }

  /** Writes the archive, whole or not at all. The tree is only read. */
  public Packed pack(Path archive) throws IOException {
    String version = TreeFacts.version(tree);
    Path real = tree.toRealPath();
    TreeFacts.requireDriver(real, version);
    Set<String> skipped =
        skippedModules.stream().map(KernelModule::canonical).collect(Collectors.toSet());
    ModuleSet modules = ModuleSet.read(real, skipped);
    for (String needed : modules.kernelsOwn()) {
      if (skipped.contains(needed)) {
        throw new IOException(
            "The module " + needed + " cannot be skipped: another depends on it.");
      }
    }
    SortedMap<String, Contents.Item> items = Contents.of(real, skipped);
    KernelModule first = modules.inOrder().get(0);
    Manifest manifest =
        new Manifest(
                Manifest.FORMAT,
                version,
                chip.toLowerCase(Locale.ROOT),
                first.arch(),
                kernel.isEmpty() ? first.kernel() : kernel,
                os.toLowerCase(Locale.ROOT),
                items.values().stream()
                    .mapToLong(item -> item instanceof Contents.Data data ? data.size() : 0)
                    .sum())
            .checked();
    modules.requireFit(manifest);
    Path draft = archive.resolveSibling(archive.getFileName() + ".part");
    try {
      String sha256 = write(manifest, items, draft);
      Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
      return new Packed(manifest, sha256);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static String write(Manifest manifest, SortedMap<String, Contents.Item> items, Path file)
      throws IOException {
    MessageDigest digest = Sha256.start();
    try (OutputStream bytes = new DigestOutputStream(Files.newOutputStream(file), digest);
        TarArchiveOutputStream tar =
            new TarArchiveOutputStream(new GZIPOutputStream(bytes, 1 << 16), UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      tar.putArchiveEntry(
          entry(Manifest.NAME, TarConstants.LF_NORMAL, manifest.toBytes().length, false));
      tar.write(manifest.toBytes());
      tar.closeArchiveEntry();
      for (Map.Entry<String, Contents.Item> item : items.entrySet()) {
        String name = Archive.TREE + "/" + item.getKey();
        if (item.getValue() instanceof Contents.Data data) {
          tar.putArchiveEntry(entry(name, TarConstants.LF_NORMAL, data.size(), data.executable()));
          Files.copy(data.file(), tar);
        } else if (item.getValue() instanceof Contents.Link link) {
          TarArchiveEntry entry = entry(name, TarConstants.LF_SYMLINK, 0, true);
          entry.setLinkName(link.target().toString());
          tar.putArchiveEntry(entry);
        } else {
          tar.putArchiveEntry(entry(name + "/", TarConstants.LF_DIR, 0, true));
        }
        tar.closeArchiveEntry();
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static TarArchiveEntry entry(String name, byte type, long size, boolean executable) {
    TarArchiveEntry entry = new TarArchiveEntry(name, type);
    entry.setSize(size);
    entry.setMode(executable ? 0b111_101_101 : 0b110_100_100);
    entry.setModTime(0);
    return entry;
  }
}
