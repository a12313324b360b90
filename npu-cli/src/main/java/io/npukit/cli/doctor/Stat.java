package io.npukit.cli.doctor;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A file's type, permissions and owner. */
record Stat(int mode, int uid, int gid) {
  private static final int TYPE = 0xF000;

  /** Returns nothing only if the file is surely absent. */
  static Optional<Stat> of(Path file, LinkOption... options) throws IOException {
    try {
      Map<String, Object> seen = Files.readAttributes(file, "unix:mode,uid,gid", options);
      return Optional.of(new Stat(number(seen, "mode"), number(seen, "uid"), number(seen, "gid")));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (FileSystemException e) {
      Path parent = file.getParent();
      if (parent != null && !of(parent).map(Stat::isFolder).orElse(false)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  boolean isFolder() {
    return (mode & TYPE) == 0x4000;
  }

  boolean isFile() {
    return (mode & TYPE) == 0x8000;
  }

  boolean isOpenToOthers() {
    return (mode & 0b000_111_111) != 0;
  }

  boolean isWritableByAll() {
    return (mode & 0b010) != 0;
  }

  String describe() {
    return "owner %d:%d, mode %04o".formatted(uid, gid, mode & ~TYPE);
  }

  private static int number(Map<String, Object> attributes, String name) {
    return (Integer) requireNonNull(attributes.get(name));
  }
}
