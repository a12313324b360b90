package io.npukit.crypto;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The tree under /etc/mindx-dl, and the owner that a writer is to give it to. */
record Disk(Path top, Optional<Owner> owner, WriteSteps steps) {
  Path path(Place place) {
    return top.resolve(place.folder()).resolve(place.name());
  }

  Folder open(String name) throws IOException {
    try (Folder parent = Folder.open(top, steps)) {
      return parent.child(name);
    }
  }

  /** Opens a folder, after making it and giving it to the owner as needed. */
  Folder create(String name) throws IOException {
    if (!Files.isDirectory(top)) {
      Files.createDirectories(Objects.requireNonNull(top.getParent()));
      makeFolder(top);
      try (Folder parent = Folder.open(Objects.requireNonNull(top.getParent()), steps)) {
        parent.sync();
      }
    }
    try (Folder parent = Folder.open(top, steps)) {
      boolean made =
          !Files.isDirectory(top.resolve(name), NOFOLLOW_LINKS) && makeFolder(top.resolve(name));
      try (Folder folder = parent.child(name)) {
        if (owner.isPresent()) {
          parent.give(".", owner);
          folder.setMode(".", Folder.MODE);
          folder.give(".", owner);
        } else if (made) {
          parent.give(name, owner);
        }
      }
      if (made) {
        parent.sync();
      }
      return parent.child(name);
    }
  }

  /** Opens a folder for writing. Needs the lock. */
  Folder prepare(String name) throws IOException {
    try (Folder folder = create(name)) {
      folder.removeLeftovers();
    }
    return open(name);
  }

  /** Returns the folders that could hold sealed files. */
  List<String> components() throws IOException {
    return namesIn(top).stream()
        .filter(
            name ->
                SealedFile.isValidPart(name)
                    && Files.isDirectory(top.resolve(name), NOFOLLOW_LINKS))
        .toList();
  }

  /** Returns the files of which there is at least one copy. */
  List<SealedFile> sealedFiles() throws IOException {
    List<SealedFile> files = new ArrayList<>();
    for (String component : components()) {
      try (Folder folder = open(component)) {
        for (String name : folder.names()) {
          int dot = name.indexOf('.');
          if (dot > 0
              && Place.SEALED_SUFFIXES.contains(name.substring(dot))
              && SealedFile.isValidPart(name.substring(0, dot))) {
            files.add(new SealedFile(component, name.substring(0, dot)));
          }
        }
      }
    }
    return files.stream().distinct().toList();
  }

  private List<String> namesIn(Path path) throws IOException {
    try (Folder folder = Folder.open(path, steps)) {
      return folder.names();
    }
  }

  /** Goes by path, as the JDK has no mkdirat; mkdir follows no link in the last place. */
  private boolean makeFolder(Path path) throws IOException {
    steps.before("mkdir", path);
    try {
      Files.createDirectory(path, PosixFilePermissions.asFileAttribute(Folder.MODE));
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }
}
