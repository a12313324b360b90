package io.npukit.operator.precompiled;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.command.flags.Version;
import io.npukit.testkit.host.DriverTree;
import io.npukit.testkit.host.PackageFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackMainTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  @TempDir Path scratch;
  private Path tree;
  private Path archive;

  @BeforeEach
  void writeTree() {
    tree = DriverTree.write(scratch.resolve("driver"), "25.5.0", "6.6.0+1");
    archive = scratch.resolve("image/driver.tar.gz");
  }

  @Test
  void writesTheArchiveItsContainerfileAndThePoolsEntry() {
    assertThat(pack("-base=localhost/base:1", "-repository=localhost/driver")).isZero();

    assertThat(archive.resolveSibling("Containerfile"))
        .hasContent("FROM localhost/base:1\nCOPY driver.tar.gz /packages/driver");
    assertThat(out.toString(UTF_8))
        .endsWith(
            """
            version: "25.5.0"
            packages:
              - chip: "910b"
                arch: "amd64"
                kernel: "6.6.0+1"
                os: "openeuler24.03"
                image: "localhost/driver:25.5.0-910b-6.6.0_1-openeuler24.03"
                sha256: "%s"
            """
                .formatted(PackageFile.of(archive).sha256()));
  }

  @Test
  void theDefaultBaseIsTheImageOfThisRelease() {
    pack();

    assertThat(archive.resolveSibling("Containerfile"))
        .content()
        .startsWith("FROM npukit:" + Version.number() + "\n");
  }

  @Test
  void theArchiveHasTheTreeAsTheVendorsInstallerLeavesIt() throws IOException {
    Files.writeString(tree.resolve("lib64/libmmpa.so"), "library");
    Files.writeString(tree.resolve("tools/msnpureport"), "tool");
    pack("-skipModules=ts-agent");

    Archive.unpack(archive, scratch.resolve("out"));

    Path packed = scratch.resolve("out/driver");
    assertThat(packed.resolve("device/ascend_910b.image"))
        .hasSameBinaryContentAs(tree.resolve("device/device_sw.img"));
    assertThat(packed.resolve("lib64/common/libmmpa.so")).isSymbolicLink().hasContent("library");
    assertThat(packed.resolve("tools/msnpureport")).isExecutable();
    assertThat(packed.resolve("host/ts_agent.ko")).doesNotExist();
    assertThat(packed.resolve("host/drv_pcie_host.ko")).exists();
  }

  @Test
  void theSameTreeGivesTheSameBytes() throws IOException {
    pack();
    PackageFile first = PackageFile.of(archive);
    Files.delete(archive);
    Files.setLastModifiedTime(tree.resolve("version.info"), FileTime.fromMillis(86_400_000));
    pack();

    assertThat(PackageFile.of(archive)).isEqualTo(first);
  }

  @Test
  void readsAVersionFileThatWindowsHasSaved() throws IOException {
    Files.writeString(tree.resolve("version.info"), "\uFEFFversion = 25.5.0 \r\n\r\n");

    assertThat(pack()).isZero();
    assertThat(Archive.manifest(archive).version()).isEqualTo("25.5.0");
  }

  @Test
  void anotherKernelMayBeNamedOnlyForModulesWithSymbolVersions() throws IOException {
    assertThat(pack("-kernel=6.6.0+2")).isZero();
    assertThat(Archive.manifest(archive).kernel()).isEqualTo("6.6.0+2");

    change("host/ts_agent.ko", "modversions", "preempt    ");
    assertThat(pack("-kernel=6.6.0+2")).isEqualTo(1);
    assertThat(err.toString(UTF_8)).contains("ts_agent was built for", "not for 6.6.0+2");
  }

  @ParameterizedTest
  @CsvSource({
    "version.info, Version=, Release=, no version.info with a Version",
    "host/ts_agent.ko, ELF, elf, is no module of a 64-bit kernel",
    "host/drv_pcie_hdc_host.ko, =drv_pcie_host, '=ts_agent,,,,,', in a circle",
    "script/specific_func.inc, device_sw, absent, lacks the boot image",
    "script/specific_func.inc, device_sw, $chip, computes src_names"
  })
  void refusesADamagedTree(String file, String good, String bad, String message)
      throws IOException {
    change(file, good, bad);

    assertRefused(1, message);
  }

  @Test
  void refusesALinkOutOfTheTree() throws IOException {
    Files.createSymbolicLink(tree.resolve("lib64/other"), scratch);

    assertRefused(1, "may lead out");
  }

  @ParameterizedTest
  @CsvSource({
    "-skipModules=drv_pcie_host, 1, another depends on it",
    "-skipModules=absent, 1, no module",
    "-kernel=a/b, 1, is no version",
    "'-base=a RUN b', 2, is no image's name",
    "-unknown, 2, unknown"
  })
  void refusesBadFlags(String flag, int status, String message) {
    assertRefused(status, message, flag);
  }

  @Test
  void namesAllMissingFlagsAtOnce() {
    assertThat(run(List.of())).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("-tree", "-chip", "-os", "-output");
  }

  private void assertRefused(int status, String message, String... flags) {
    assertThat(pack(flags)).isEqualTo(status);
    assertThat(err.toString(UTF_8)).contains(message);
    assertThat(archive).doesNotExist();
  }

  private void change(String name, String from, String to) throws IOException {
    Path file = tree.resolve(name);
    Files.writeString(file, Files.readString(file, ISO_8859_1).replace(from, to), ISO_8859_1);
  }

  private int pack(String... more) {
    List<String> flags =
        new ArrayList<>(
            List.of(
                "-tree=" + tree,
                "-chip=910B",
                "-os=openEuler24.03",
                "-output=" + archive.getParent()));
    flags.addAll(List.of(more));
    return run(flags);
  }

  private int run(List<String> flags) {
    return PackMain.run(
        flags, new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
  }
}
