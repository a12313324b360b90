package io.npukit.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the table of modules in docs/architecture.md. */
class ArchitectureTest {
  private static final String GRPC = "io.grpc io.netty com.google.protobuf com.google.common";
  private static final String GENERATED = "io.npukit.kubelet.wire..";

  /** Each module's package, and what it may use beside the JDK and JSpecify. */
  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          Map.entry("io.npukit.allocator", ""),
          Map.entry("io.npukit.volcano", "io.npukit.allocator com.google.gson"),
          Map.entry("io.npukit.dcmi", "com.sun.jna org.slf4j"),
          Map.entry("io.npukit.kubelet", GRPC + " com.google.gson org.slf4j"),
          Map.entry(
              "io.npukit.node", "io.npukit.dcmi io.npukit.allocator com.google.gson org.slf4j"),
          Map.entry(
              "io.npukit.bridge.kubelet",
              "io.npukit.node io.npukit.kubelet io.npukit.dcmi io.npukit.allocator org.slf4j"),
          Map.entry(
              "io.npukit.bridge.dra",
              "io.npukit.node io.npukit.kubelet io.npukit.bridge.kubelet io.npukit.kube io.npukit.dcmi"
                  + " io.npukit.allocator com.google.gson org.slf4j"),
          Map.entry(
              "io.npukit.plugin",
              "io.npukit.command io.npukit.kube io.npukit.bridge io.npukit.node io.npukit.dcmi io.npukit.allocator org.slf4j"
                  + " io.npukit.volcano io.npukit.kubelet io.npukit.metrics com.sun.jna com.sun.net.httpserver"),
          Map.entry(
              "io.npukit.metrics",
              "io.npukit.node io.npukit.dcmi io.prometheus com.google.gson org.slf4j"),
          Map.entry("io.npukit.crypto", "org.bouncycastle org.yaml com.google.gson org.slf4j"),
          Map.entry(
              "io.npukit.kube",
              "io.npukit.crypto io.kubernetes okhttp3 okio com.google.gson org.slf4j"),
          Map.entry(
              "io.npukit.bridge.volcano",
              "io.npukit.node io.npukit.dcmi io.npukit.allocator io.npukit.kube io.npukit.volcano"
                  + " com.google.gson org.slf4j"),
          Map.entry(
              "io.npukit.operator",
              "io.npukit.kube io.npukit.crypto io.npukit.dcmi io.npukit.command io.kubernetes org.tomlj org.yaml"
                  + " org.bouncycastle org.apache.commons.compress com.sun.net.httpserver"
                  + " com.google.gson org.slf4j"),
          Map.entry("io.npukit.command", "com.google.gson org.slf4j com.sun.net.httpserver"),
          Map.entry(
              "io.npukit.cli",
              "io.npukit.allocator io.npukit.crypto io.npukit.command io.npukit.plugin io.npukit.node io.npukit.dcmi"
                  + " io.npukit.kubelet io.npukit.kube io.npukit.volcano io.npukit.bridge.volcano io.npukit.bridge.kubelet"
                  + " io.npukit.operator.plan io.npukit.operator.api picocli org.tomlj com.google.gson org.slf4j"),
          Map.entry("io.npukit.testkit", GRPC + " com.google.gson org.bouncycastle"));

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.npukit");

  static Set<String> modules() {
    return new TreeSet<>(MAY_USE.keySet());
  }

  @ParameterizedTest
  @MethodSource("modules")
  void aModuleUsesOnlyWhatTheTableAllows(String module) {
    String allowed = module + " java javax jdk.net org.jspecify " + MAY_USE.get(module);
    classes()
        .that()
        .resideInAPackage(module + "..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages(allowed))
        .check(PRODUCT);
  }

  @Test
  void everyClassBelongsToAModuleOfTheTable() {
    classes().should().resideInAnyPackage(packages(String.join(" ", modules()))).check(PRODUCT);
  }

  @Test
  void generatedMessagesStayInsideKubeletApi() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.npukit.kubelet..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(GENERATED)
        .check(PRODUCT);
  }

  @Test
  void nativeCallsStayInTheDriverButForTheOneThatUnloadsIt() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.npukit.dcmi..")
        .and()
        .doNotHaveFullyQualifiedName("io.npukit.plugin.control.ProcessImage")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.sun.jna..")
        .check(PRODUCT);
  }

  @Test
  void noPublicSignatureShowsALibraryThatAModuleWraps() {
    var hidden =
        JavaClass.Predicates.resideInAnyPackage(
            packages(
                GRPC
                    + " com.sun.jna io.npukit.kubelet.wire io.kubernetes okhttp3 org.bouncycastle org.yaml io.prometheus"));

    assertThat(
            PRODUCT.stream()
                .filter(type -> isVisible(type) && !hidden.test(type))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(member -> member.getAllInvolvedRawTypes().stream().anyMatch(hidden)))
        .isEmpty();
  }

  @Test
  void thereIsNoGlobalMutableState() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideOutsideOfPackage(GENERATED)
        .should()
        .beFinal()
        .check(PRODUCT);
  }

  @Test
  void noCheckOfAFileIgnoresCapabilities() {
    // These use access(2), which denies a service user what CAP_DAC_OVERRIDE allows it.
    // The operator's node agent is always root, which access(2) does not deny.
    Set<String> checks = Set.of("exists", "notExists", "isReadable", "isWritable");
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "io.npukit.testkit..",
            "io.npukit.operator.agent..",
            "io.npukit.operator.host..",
            "io.npukit.operator.precompiled..")
        .should()
        .accessTargetWhere(
            describe(
                "is a check by access(2)",
                call ->
                    call.getTargetOwner().isEquivalentTo(Files.class)
                        && checks.contains(call.getName())))
        .check(PRODUCT);
  }

  @Test
  void decisionsTouchNoFileThreadOrClock() {
    noClasses()
        .that()
        .resideInAnyPackage("io.npukit.allocator..", "io.npukit.operator.decide..")
        .or()
        .haveNameMatching(
            "io\\.npukit\\.node\\.(Transitions|NodeState|ChipJudge|HealthRecord|ChipChooser|Usage).*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages("java.nio.file java.net java.util.concurrent"))
        .orShould()
        .callMethodWhere(
            describe(
                "reads a clock",
                call -> Set.of("nanoTime", "currentTimeMillis").contains(call.getName())))
        .orShould()
        .callMethod(Instant.class, "now")
        .check(PRODUCT);
  }

  private static boolean isVisible(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
  }

  private static String[] packages(String names) {
    return Stream.of(names.strip().split(" ")).map(name -> name + "..").toArray(String[]::new);
  }
}
