package io.npukit.crypto;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An open folder. Root writes here while the service's user may rename things, so every call is
 * relative to the descriptor (openat, renameat) and follows no symbolic link.
 */
final class Folder implements Closeable {
  static final Set<PosixFilePermission> FILE_MODE = Set.of(PosixFilePermission.OWNER_READ);
  static final Set<PosixFilePermission> MODE =
      Set.copyOf(PosixFilePermissions.fromString("rwx------"));

  private static final String TEMPORARY = ".npukit-tmp";

  private final Path path;
  private final SecureDirectoryStream<Path> stream;
  private final WriteSteps steps;

  private Folder(Path path, SecureDirectoryStream<Path> stream, WriteSteps steps) {
    this.path = path;
    this.stream = stream;
    this.steps = steps;
  }

  /** Opens the top folder, which may be a link: only root can make one in /etc. */
  @SuppressWarnings("StreamResourceLeak") // The folder owns the stream.
  static Folder open(Path path, WriteSteps steps) throws IOException {
    DirectoryStream<Path> stream = Files.newDirectoryStream(path);
    if (stream instanceof SecureDirectoryStream<Path> secure) {
      return new Folder(path, secure, steps);
    }
    stream.close();
    throw new IOException(path + " is on a system without openat; the key store needs Linux");
  }

  Folder child(String name) throws IOException {
    if (!attributes(name).isDirectory()) {
      throw new IOException(
          path.resolve(name) + " is not a folder, and symbolic links are not followed");
    }
    return new Folder(
        path.resolve(name), stream.newDirectoryStream(Path.of(name), NOFOLLOW_LINKS), steps);
  }

  PosixFileAttributes attributes(String name) throws IOException {
    return view(name).readAttributes();
  }

  List<String> names() throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = stream.newDirectoryStream(Path.of("."))) {
      entries.forEach(entry -> names.add(entry.getFileName().toString()));
    } catch (DirectoryIteratorException e) {
      throw new IOException("cannot list " + path, e);
    }
    names.sort(Comparator.naturalOrder());
    return names;
  }

  byte[] read(String name, int mostBytes) throws IOException {
    try (InputStream in =
        Channels.newInputStream(channel(name, FILE_MODE, StandardOpenOption.READ))) {
      return in.readNBytes(mostBytes);
    }
  }

  FileChannel channel(String name, Set<PosixFilePermission> mode, OpenOption... options)
      throws IOException {
    Set<OpenOption> all = new HashSet<>(List.of(options));
    all.add(NOFOLLOW_LINKS);
    return (FileChannel)
        stream.newByteChannel(Path.of(name), all, PosixFilePermissions.asFileAttribute(mode));
  }

  /** Puts the bytes in place as a whole. Without an owner, the file goes to the folder's. */
  void replace(String name, byte[] bytes, Optional<Owner> owner, Set<PosixFilePermission> mode)
      throws IOException {
    String temporary = "." + name + TEMPORARY;
    try {
      steps.before("create", path.resolve(temporary));
      try (FileChannel channel =
          channel(temporary, FILE_MODE, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        steps.before("write", path.resolve(temporary));
        Channels.newOutputStream(channel).write(bytes);
        setMode(temporary, mode);
        give(temporary, owner);
        steps.before("fsync", path.resolve(temporary));
        steps.sync(channel);
      }
      steps.before("rename", path.resolve(name));
      stream.move(Path.of(temporary), stream, Path.of(name));
    } catch (IOException e) {
      try {
        delete(temporary);
      } catch (IOException also) {
        e.addSuppressed(also);
      }
      throw new IOException(path.resolve(name) + ": " + VaultException.explain(e), e);
    }
    sync();
  }

  void delete(String name) throws IOException {
    steps.before("delete", path.resolve(name));
    try {
      stream.deleteFile(Path.of(name));
    } catch (NoSuchFileException e) {
      // That is the state that was asked for.
    }
  }

  /** Removes what a killed writer left. Only the holder of the lock may call this. */
  void removeLeftovers() throws IOException {
    for (String name : names()) {
      if (name.startsWith(".") && name.endsWith(TEMPORARY)) {
        delete(name);
      }
    }
  }

  void sync() throws IOException {
    steps.before("fsync", path);
    try (FileChannel channel = channel(".", MODE, StandardOpenOption.READ)) {
      steps.sync(channel);
    }
  }

  void setMode(String name, Set<PosixFilePermission> mode) throws IOException {
    if (!attributes(name).permissions().equals(mode)) {
      steps.before("chmod", path.resolve(name));
      view(name).setPermissions(mode);
    }
  }

  /** Gives an entry to the owner or, without one, to this folder's if this user may do that. */
  void give(String name, Optional<Owner> owner) throws IOException {
    Owner wanted = owner.isPresent() ? owner.get() : Owner.of(attributes("."));
    if (Owner.of(attributes(name)).equals(wanted)) {
      return;
    }
    steps.before("chown", path.resolve(name));
    try {
      view(name).setGroup(wanted.group());
      view(name).setOwner(wanted.user());
    } catch (FileSystemException e) {
      if (owner.isPresent()) {
        throw new IOException(
            "cannot give "
                + path.resolve(name).normalize()
                + " to "
                + wanted.user().getName()
                + ":"
                + wanted.group().getName()
                + ", which needs root",
            e);
      }
    }
  }

  private PosixFileAttributeView view(String name) {
    return stream.getFileAttributeView(Path.of(name), PosixFileAttributeView.class, NOFOLLOW_LINKS);
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
