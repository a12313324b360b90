package io.npukit.examples.extender;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PublicApiTest {
  @Test
  void theExtenderUsesOnlyThePublicPackagesOfThreeLibraries() throws IOException {
    List<String> allowed =
        new ArrayList<>(
            List.of(
                ExtenderMain.class.getPackageName(),
                "java..",
                "com.sun.net.httpserver",
                "com.google.gson..",
                "org.slf4j",
                "org.jspecify.."));
    for (String library : List.of("npu-allocator", "volcano-formats", "kube-access")) {
      Files.readAllLines(Path.of("../..", library, "public-packages.txt")).stream()
          .filter(line -> line.startsWith("io.npukit."))
          .forEach(allowed::add);
    }

    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed.toArray(String[]::new))
        .check(
            new ClassFileImporter()
                .importUrl(ExtenderMain.class.getProtectionDomain().getCodeSource().getLocation()));
  }
}
