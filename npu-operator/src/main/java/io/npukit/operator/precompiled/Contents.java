package io.npukit.operator.precompiled;

import io.npukit.command.flags.UserText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Decides what an archive gets of a driver's tree, and under which names. */
final class Contents {
  /** One entry of the archive. */
  sealed interface Item {}

  record Folder() implements Item {}

  record Link(Path target) implements Item {}

  record Data(Path file, long size, boolean executable) implements Item {}

  private Contents() {}

  /** Returns the entries by their names in the tree, each folder before what is in it. */
  static SortedMap<String, Item> of(Path tree, Set<String> skippedModules) throws IOException {
    SortedMap<String, Item> items = new TreeMap<>();
    try (Stream<Path> walk = Files.walk(tree)) {
      for (Path file : walk.skip(1).limit(Archive.MOST_ENTRIES).toList()) {
        String name = tree.relativize(file).toString();
        items.put(name, item(file, name));
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    for (String module : skippedModules) {
      if (!items
          .keySet()
          .removeIf(
              name ->
                  name.matches(ModuleSet.FOLDER + "/[^/]+\\.ko")
                      && KernelModule.nameOf(Path.of(name)).equals(module))) {
        throw new IOException("The driver has no module " + UserText.show(module) + " to skip.");
      }
    }
    renameBootImages(tree, items);
    linkCommonLibraries(items);
    if (items.size() >= Archive.MOST_ENTRIES - skippedModules.size()) {
      throw new IOException(
          tree + " has too many files for a driver. Name the folder `driver` alone.");
    }
    return items;
  }

  private static Item item(Path file, String name) throws IOException {
    Path inArchive = Archive.checkedName(Archive.TREE + "/" + name);
    if (Files.isSymbolicLink(file)) {
      return new Link(Archive.checkedTarget(inArchive, Files.readSymbolicLink(file).toString()));
    } else if (Files.isDirectory(file)) {
      return new Folder();
    } else if (!Files.isRegularFile(file)) {
      throw new IOException(file + " is no file, folder or link. Remove it.");
    }
    // The vendor's installer is what makes the tools executable.
    boolean executable =
        name.startsWith("tools/")
            || Files.getPosixFilePermissions(file).contains(PosixFilePermission.OWNER_EXECUTE);
    return new Data(file, Files.size(file), executable);
  }

  private static void renameBootImages(Path tree, Map<String, Item> items) throws IOException {
    for (Map.Entry<String, String> rename : TreeFacts.bootImages(tree).entrySet()) {
      String to = "device/" + rename.getValue();
      if (!items.containsKey(to)) {
        Item image = items.remove("device/" + rename.getKey());
        if (image == null) {
          throw new IOException(
              "The driver lacks the boot image device/%s. Unpack the package again."
                  .formatted(rename.getKey()));
        }
        items.put(to, image);
      }
    }
  }

  /** The package has its libraries in lib64, and most images look for them in lib64/common. */
  private static void linkCommonLibraries(SortedMap<String, Item> items) {
    for (String name : List.copyOf(items.keySet())) {
      if (name.matches("lib64/[^/]+\\.so")
          && items.computeIfAbsent("lib64/common", absent -> new Folder()) instanceof Folder) {
        String library = name.substring("lib64/".length());
        items.putIfAbsent("lib64/common/" + library, new Link(Path.of("..", library)));
      }
    }
  }
}
