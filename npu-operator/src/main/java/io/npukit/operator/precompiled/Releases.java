package io.npukit.operator.precompiled;

import io.npukit.operator.host.HostTree;
import io.npukit.operator.host.Room;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The unpacked packages of a host. Each has a folder with a number that is never used again, and
 * one link says which counts, so a crash leaves the old or the new one whole.
 */
record Releases(HostTree files) {
  static final String HOME = "/var/lib/Ascend";
  static final String ROOT = HOME + "/" + Archive.TREE;

  private static final String FOLDER = HOME + "/releases";
  private static final String DRAFT = FOLDER + "/draft";
  private static final String FOR_ALL = "/install-for-all";
  private static final Pattern TARGET = Pattern.compile("releases/([0-9]{1,9})/" + Archive.TREE);

  /** One unpacked package. */
  record Release(int number, Manifest manifest, boolean forAll) {}

  Optional<Release> current() throws IOException {
    Optional<Integer> number = currentNumber();
    if (number.isEmpty() || !files.exists(ROOT)) {
      return Optional.empty();
    }
    String folder = FOLDER + "/" + number.get();
    Optional<byte[]> manifest = files.read(folder + "/" + Manifest.NAME, Manifest.LONGEST);
    return manifest.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Release(
                number.get(), Manifest.parse(manifest.get()), files.exists(folder + FOR_ALL)));
  }

  /** Tells whether the driver's root is our link. */
  boolean isOurs() throws IOException {
    return currentNumber().isPresent();
  }

  /** Deletes all but the current release, and returns the room that there is then. */
  long makeRoom() throws IOException {
    Optional<String> current = currentNumber().map(String::valueOf);
    for (String name : files.list(FOLDER)) {
      if (!current.equals(Optional.of(name))) {
        files.delete(FOLDER + "/" + name);
      }
    }
    return Room.at(files.makeFolder(FOLDER));
  }

  /** Unpacks beside the current release, and returns the new tree. */
  Path draft(Path archive) throws IOException {
    Archive.unpack(archive, files.resolve(DRAFT));
    return files.resolve(DRAFT + "/" + Archive.TREE);
  }

  void discardDraft() throws IOException {
    files.delete(DRAFT);
  }

  /** Makes the draft the current release. */
  void switchToDraft(boolean forAll) throws IOException {
    if (forAll) {
      files.write(DRAFT + FOR_ALL, "");
    }
    int number = currentNumber().orElse(0) + 1;
    files.rename(DRAFT, FOLDER + "/" + number);
    // A pod that mounts the root before there is a driver leaves an empty folder.
    if (Files.isDirectory(files.entry(ROOT), LinkOption.NOFOLLOW_LINKS)) {
      Files.delete(files.entry(ROOT));
    }
    files.link(ROOT, Path.of("releases", Integer.toString(number), Archive.TREE));
  }

  private Optional<Integer> currentNumber() throws IOException {
    Path link = files.entry(ROOT);
    if (!Files.isSymbolicLink(link)) {
      return Optional.empty();
    }
    Matcher target = TARGET.matcher(Files.readSymbolicLink(link).toString());
    return target.matches() ? Optional.of(Integer.valueOf(target.group(1))) : Optional.empty();
  }
}
