package io.npukit.e2e.operator;

import static io.npukit.testkit.host.HostFolder.KERNEL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Step;
import io.npukit.testkit.host.DriverTree;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.host.PackageFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;

/** Real agents load drivers that the packaged {@code pack-driver} has packed. */
class PrecompiledIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  private static final String OLD = "25.3.rc1";
  private static final String NEW = "25.5.0";
  private static final String LATER_KERNEL = "6.8.0-40-generic";

  @Test
  @Execution(CONCURRENT)
  void anImmutableNodeGetsItsDriverAndKeepsItUntilTheNextImageIsThere() throws Exception {
    Packed old = pack(OLD, KERNEL);
    Packed next = pack(NEW, KERNEL);
    FolderNode node = rig.addNode("fixed", "fixed", HostFolder.builder("910-4").immutable());
    HostFolder host = node.host();
    String[] declared = {
      "/var/lib/Ascend", "/var/lib/npukit", "/home/bios", "/etc/ascend_install.info",
      "/dev", "/proc", "/sys", "/run"
    };
    Files.setPosixFilePermissions(host.path("/lib"), PosixFilePermissions.fromString("r-xr-xr-x"));
    try {
      Map<String, String> before = snapshot(host, declared);
      old.push("fixed");
      applyPool("fixed", OLD, old);
      rig.awaitReady("fixed", OLD);

      assertThat(snapshot(host, declared)).isEqualTo(before);
      assertThat(host.journal()).allMatch(call -> call.startsWith("insmod "));
    } finally {
      Files.setPosixFilePermissions(
          host.path("/lib"), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    applyPool("fixed", NEW, next);
    assertThat(rig.awaitBlocked("fixed", "ImageMissing"))
        .contains(next.image("fixed"), "kernel " + KERNEL);
    assertThat(rig.steps("fixed")).endsWith(Step.READY, Step.PREPARING);
    assertThat(node.isCordoned()).isFalse();
    assertThat(node.loadedVersion()).contains(OLD);
    assertThat(pulls("fixed")).containsOnly(old.image("fixed"), next.image("fixed"));

    next.push("fixed");
    rig.approveReboot("fixed");
    rig.awaitReady("fixed", NEW);
    assertThat(node.reboots()).isEqualTo(1);
    node.remove();
  }

  @Test
  @Execution(CONCURRENT)
  void eachNodePullsTheTagOfItsOwnKernelAndSystem() throws Exception {
    Packed first = pack(NEW, KERNEL);
    Packed later = pack(NEW, LATER_KERNEL);
    first.push("mixed");
    later.push("mixed");
    FolderNode one = rig.addNode("one", "mixed", HostFolder.builder("910-4"));
    FolderNode two =
        rig.addNode("two", "mixed", HostFolder.builder("910-4").kernel(LATER_KERNEL).os("", ""));
    applyPool("mixed", NEW, first, later);

    assertThat(rig.awaitBlocked("two", "MissingLabel")).contains(Names.OS);
    assertThat(pulls("two")).isEmpty();
    two.label(Names.OS, "ubuntu22.04");
    rig.awaitReady("one", NEW);
    rig.awaitReady("two", NEW);
    assertThat(pulls("one"))
        .containsOnly("localhost/mixed:25.5.0-910-5.15.0-119-generic-ubuntu22.04");
    assertThat(pulls("two"))
        .containsOnly("localhost/mixed:25.5.0-910-6.8.0-40-generic-ubuntu22.04");

    one.setBootHeld(true);
    one.reboot();
    one.host().rebootInto(LATER_KERNEL);
    one.setBootHeld(false);
    rig.awaitNode(
        "one",
        "on the later kernel's modules",
        node ->
            node.status()
                .host()
                .flatMap(host -> host.installed())
                .filter(driver -> driver.kernel().equals(LATER_KERNEL))
                .isPresent());
    rig.awaitReady("one", NEW);
    assertThat(pulls("one")).containsOnly(first.image("mixed"), later.image("mixed"));
    assertThat(one.reboots()).isEqualTo(1);
    one.remove();
    two.remove();
  }

  @Test
  @Execution(CONCURRENT)
  void aDriverFromARunPackageIsAConflictAndStays() throws Exception {
    Packed packed = pack(NEW, KERNEL);
    packed.push("taken");
    FolderNode node = rig.addNode("taken", "taken", HostFolder.builder("910-4").driver(OLD));
    Map<String, String> before = snapshot(node.host(), Names.AGENT_FOLDER, "/run");
    applyPool("taken", NEW, packed);

    assertThat(rig.awaitBlocked("taken", "ModeConflict")).contains("/usr/local/Ascend/driver");
    rig.awaitCondition(Kind.NODE, "taken", "Ready", true);
    assertThat(node.loadedVersion()).contains(OLD);
    assertThat(rig.node("taken").spec().order()).isEmpty();
    assertThat(snapshot(node.host(), Names.AGENT_FOLDER, "/run")).isEqualTo(before);
    assertThat(pulls("taken")).isEmpty();
    node.remove();
  }

  /** An archive, with the tag that the command has printed for it. */
  private record Packed(PackageFile file, String kernel, String tag) {
    String image(String pool) {
      return "localhost/" + pool + ":" + tag;
    }

    void push(String pool) {
      rig.registry().push(image(pool), "driver", file.path());
    }
  }

  private static Packed pack(String version, String kernel) throws Exception {
    Path folder = Files.createTempDirectory(rig.folder(), "pack");
    Process command =
        new ProcessBuilder(
                Program.BIN.resolve("npu-operator").toString(),
                "pack-driver",
                "-tree=" + DriverTree.write(folder.resolve("driver"), version, kernel),
                "-chip=910",
                "-os=ubuntu22.04",
                "-output=" + folder)
            .redirectErrorStream(true)
            .start();
    String output = new String(command.getInputStream().readAllBytes(), UTF_8);
    assertThat(command.waitFor()).as(output).isZero();
    String image = KubeJson.text(KubeJson.items(Api.yaml(output), "packages").get(0), "image");
    return new Packed(
        PackageFile.of(folder.resolve("driver.tar.gz")),
        kernel,
        image.substring(image.indexOf(':') + 1));
  }

  private static void applyPool(String name, String version, Packed... packages) {
    rig.applyPool(
        name,
        "driver: {mode: Precompiled, version: \"%s\", image: localhost/%s, packages: [%s]}"
            .formatted(
                version,
                name,
                Stream.of(packages)
                    .map(
                        it ->
                            "{kernel: %s, sha256: \"%s\"}"
                                .formatted(it.kernel(), it.file().sha256()))
                    .collect(Collectors.joining(", "))));
  }

  /** Returns the images that a node has asked for, but for the operator's own. */
  private static List<String> pulls(String node) {
    return rig.registry().pulls().stream()
        .filter(pull -> pull.node().equals(node) && !pull.image().equals(OperatorRig.IMAGE))
        .map(FakeRegistry.Pull::image)
        .toList();
  }

  /** Leaves out the folders that the kubelet makes for the plugin's volumes, too. */
  private static Map<String, String> snapshot(HostFolder host, String... declared)
      throws IOException {
    Stream<String> volumes =
        Stream.of("/var/lib/kubelet/plugins", "/var/lib/kubelet/plugins_registry", "/var/run");
    return host.snapshot(Stream.concat(volumes, Stream.of(declared)).toArray(String[]::new));
  }
}
