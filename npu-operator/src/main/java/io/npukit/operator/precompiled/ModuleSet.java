package io.npukit.operator.precompiled;

import io.npukit.command.flags.UserText;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A driver's modules.
 *
 * @param inOrder each after all that it depends on
 */
record ModuleSet(List<KernelModule> inOrder) {
  /** Where a driver's tree has them. */
  static final String FOLDER = "host";

  static ModuleSet read(Path tree, Set<String> skipped) throws IOException {
    Map<String, KernelModule> byName = new TreeMap<>();
    if (Files.isDirectory(tree.resolve(FOLDER))) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(tree.resolve(FOLDER), "*.ko")) {
        for (Path file : files) {
          String name = KernelModule.nameOf(file);
          if (!skipped.contains(name) && byName.put(name, KernelModule.read(file)) != null) {
            throw new IOException("Two files are the module " + name + ". Remove one.");
          }
        }
      }
    }
    if (byName.isEmpty()) {
      throw new IOException(
          "The driver has no host/*.ko. Build the modules with the vendor's --repack-path, and leave them uncompressed.");
    }
    Set<KernelModule> ordered = new LinkedHashSet<>();
    for (KernelModule module : byName.values()) {
      visit(module, byName, new ArrayList<>(), ordered);
    }
    return new ModuleSet(List.copyOf(ordered));
  }

  List<String> names() {
    return inOrder.stream().map(KernelModule::name).toList();
  }

  /** Returns the modules that the kernel's own package must supply. */
  List<String> kernelsOwn() {
    List<String> ours = names();
    return inOrder.stream()
        .flatMap(module -> module.depends().stream())
        .filter(name -> !ours.contains(name))
        .distinct()
        .toList();
  }

  void requireFit(Manifest manifest) throws IOException {
    for (KernelModule module : inOrder) {
      if (!module.arch().equals(manifest.arch()) || !module.mayLoadInto(manifest.kernel())) {
        throw new IOException(
            "The module %s was built for %s on %s, not for %s on %s. Build all modules for one kernel."
                .formatted(
                    module.name(),
                    UserText.show(module.kernel()),
                    module.arch(),
                    manifest.kernel(),
                    manifest.arch()));
      }
    }
  }

  private static void visit(
      KernelModule module,
      Map<String, KernelModule> all,
      List<String> path,
      Set<KernelModule> ordered)
      throws IOException {
    if (path.contains(module.name())) {
      throw new IOException(
          "The modules "
              + String.join(", ", path)
              + " depend on each other in a circle. Build them again.");
    }
    if (!ordered.contains(module)) {
      path.add(module.name());
      for (String name : module.depends()) {
        KernelModule needed = all.get(name);
        if (needed != null) {
          visit(needed, all, path, ordered);
        }
      }
      path.remove(module.name());
      ordered.add(module);
    }
  }
}
