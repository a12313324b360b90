package io.npukit.kubelet;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells files apart that had the same name. File systems reuse inodes, so the time counts too. */
final class FileIdentity {
  private final BasicFileAttributes attributes;

  private FileIdentity(BasicFileAttributes attributes) {
    this.attributes = attributes;
  }

  /** Identifies what the path leads to; empty if nothing. */
  static Optional<FileIdentity> ofTarget(Path path) throws IOException {
    return read(path);
  }

  /** Identifies the folder's entry itself, even if that is a link; empty if there is none. */
  static Optional<FileIdentity> ofEntry(Path path) throws IOException {
    return read(path, NOFOLLOW_LINKS);
  }

  private static Optional<FileIdentity> read(Path path, LinkOption... options) throws IOException {
    try {
      return Optional.of(
          new FileIdentity(Files.readAttributes(path, BasicFileAttributes.class, options)));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  /** Enough for a socket that we hold open, whose inode cannot be reused. */
  boolean sharesInodeWith(FileIdentity other) {
    return attributes.fileKey().equals(other.attributes.fileKey());
  }

  /** Whether replacing this file would destroy someone's data. */
  boolean holdsData() {
    return attributes.isDirectory() || (attributes.isRegularFile() && attributes.size() > 0);
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof FileIdentity other
        && sharesInodeWith(other)
        && attributes.lastModifiedTime().equals(other.attributes.lastModifiedTime());
  }

  @Override
  public int hashCode() {
    return attributes.fileKey().hashCode();
  }
}
