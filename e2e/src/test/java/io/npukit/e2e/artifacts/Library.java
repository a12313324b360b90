package io.npukit.e2e.artifacts;

import io.npukit.e2e.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A module of the checkout that has a list of public packages. */
record Library(String name) {
  static final String LIST = "public-packages.txt";

  static List<Library> all() throws IOException {
    try (Stream<Path> modules = Files.list(Checkout.ROOT)) {
      return modules
          .filter(module -> Files.exists(module.resolve(LIST)))
          .sorted()
          .map(module -> new Library(module.getFileName().toString()))
          .toList();
    }
  }

  static List<String> names() throws IOException {
    return all().stream().map(Library::name).toList();
  }

  List<String> publicPackages() throws IOException {
    return Files.readAllLines(Checkout.ROOT.resolve(name).resolve(LIST)).stream()
        .map(line -> line.replaceFirst("#.*", "").strip())
        .filter(line -> !line.isEmpty())
        .toList();
  }
}
