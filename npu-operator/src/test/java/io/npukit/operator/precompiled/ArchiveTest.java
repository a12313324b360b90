package io.npukit.operator.precompiled;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
  @TempDir Path scratch;

  @Test
  void readsFormatOneAsGnuTarWritesIt() throws IOException {
    Path file = scratch.resolve("fixture");
    try (InputStream content = getClass().getResourceAsStream("format-1.tar.gz")) {
      Files.copy(content, file);
    }

    Archive.unpack(file, out());

    Manifest manifest = new Manifest(1, "25.5.0", "910b", "arm64", "6.6.0+1", "openeuler24.03", 15);
    assertThat(Archive.manifest(file)).isEqualTo(manifest);
    assertThat(manifest.tag()).isEqualTo("25.5.0-910b-6.6.0_1-openeuler24.03");
    assertThat(out().resolve("driver/lib64/link")).isSymbolicLink().hasContent("Version=25.5.0");
  }

  @Test
  void anEntrysModeIsReducedToWhetherItRuns() throws IOException {
    TarArchiveEntry tool = file("driver/tool");
    tool.setMode(0b110_111_111_111);

    Archive.unpack(archive(manifest(2), List.of(tool, file("driver/data"))), out());

    assertThat(Files.getAttribute(out().resolve("driver/tool"), "unix:mode")).isEqualTo(0x81ed);
    assertThat(Files.getPosixFilePermissions(out().resolve("driver/data")))
        .isEqualTo(PosixFilePermissions.fromString("rw-r--r--"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../x",
        "driver/../../x",
        "/driver/x",
        "drivers/x",
        "driver/a\nb",
        "driver/\u00e9",
        "install-for-all"
      })
  void refusesANameOutsideTheTreeOrNotPlain(String name) throws IOException {
    assertRefused(1, List.of(file(name)), "is not a plain ASCII path");
    assertThat(scratch.resolve("x")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "driver/a, /etc",
    "driver/a, ..",
    "driver/a, ../manifest.json",
    "driver/a, ../driver/x",
    "driver/a/b, c/../../..",
    "driver, driver"
  })
  void refusesALinkThatMayLeadOut(String name, String target) throws IOException {
    assertRefused(1, List.of(link(name, target), file("driver/x")), "may lead out");
  }

  @ParameterizedTest
  @ValueSource(bytes = {TarConstants.LF_LINK, TarConstants.LF_CHR, TarConstants.LF_FIFO})
  void refusesHardLinksDevicesAndPipes(byte type) throws IOException {
    assertRefused(1, List.of(new TarArchiveEntry("driver/x", type)), "is no file, folder or");
  }

  @Test
  void writesNothingThroughALink() throws IOException {
    assertRefused(1, List.of(link("driver/a", "b"), file("driver/a/x")), "occurs twice");
    assertThat(out().resolve("driver/b")).doesNotExist();
  }

  @Test
  void refusesANameTwice() throws IOException {
    assertRefused(2, List.of(file("driver/x"), file("driver/x")), "occurs twice");
  }

  @Test
  void stopsBeforeItWritesMoreThanTheManifestSays() throws IOException {
    assertRefused(1, List.of(file("driver/x"), file("driver/y")), "larger than its manifest");
    assertThat(out().resolve("driver/y")).doesNotExist();
  }

  @Test
  void refusesLessThanTheManifestSays() throws IOException {
    assertRefused(2, List.of(file("driver/x")), "holds less");
  }

  @Test
  void refusesTooManyEntries() throws IOException {
    assertRefused(
        1,
        Collections.nCopies(Archive.MOST_ENTRIES + 1, new TarArchiveEntry("driver/")),
        "50000 entries");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "format":1 | "format":2         | Pack it again with this release
          "bytes":1  | "bytes":8589934593 | 8 GiB at most
          "bytes":1  | "bytes":"many"     | is damaged
          "6.6.0"    | "../6"             | is no version
          {          | [                  | is damaged
          """)
  void refusesABadManifest(String good, String bad, String message) throws IOException {
    Path file = archive(manifest(1).replace(good, bad), List.of());

    assertThatIOException().isThrownBy(() -> Archive.manifest(file)).withMessageContaining(message);
  }

  @Test
  void saysWhatToDoWithARunPackage() throws IOException {
    Path file = Files.writeString(scratch.resolve("driver.run"), "#!/bin/bash\n");

    assertThatIOException()
        .isThrownBy(() -> Archive.manifest(file))
        .withMessageContaining("needs the mode HostInstall");
  }

  @Test
  void refusesAnArchiveThatIsCutOff() throws IOException {
    Path file = archive(manifest(1), List.of(file("driver/x")));
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length / 2));

    assertThatIOException().isThrownBy(() -> Archive.unpack(file, out()));
  }

  private void assertRefused(long bytes, List<TarArchiveEntry> entries, String message)
      throws IOException {
    Path file = archive(manifest(bytes), entries);
    assertThatIOException()
        .isThrownBy(() -> Archive.unpack(file, out()))
        .withMessageContaining(message);
  }

  private Path out() {
    return scratch.resolve("out");
  }

  private static String manifest(long bytes) {
    return new String(
        new Manifest(1, "25.5.0", "910b", "arm64", "6.6.0", "os", bytes).toBytes(), UTF_8);
  }

  private static TarArchiveEntry file(String name) {
    TarArchiveEntry entry = new TarArchiveEntry(name, true);
    entry.setSize(1);
    return entry;
  }

  private static TarArchiveEntry link(String name, String target) {
    TarArchiveEntry entry = new TarArchiveEntry(name, TarConstants.LF_SYMLINK);
    entry.setLinkName(target);
    return entry;
  }

  private Path archive(String manifest, List<TarArchiveEntry> entries) throws IOException {
    Path file = scratch.resolve("driver.tar.gz");
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(
            new GZIPOutputStream(Files.newOutputStream(file)), UTF_8.name())) {
      TarArchiveEntry first = file(Manifest.NAME);
      first.setSize(manifest.length());
      tar.putArchiveEntry(first);
      tar.write(manifest.getBytes(UTF_8));
      tar.closeArchiveEntry();
      for (TarArchiveEntry entry : entries) {
        tar.putArchiveEntry(entry);
        tar.write(new byte[(int) entry.getSize()]);
        tar.closeArchiveEntry();
      }
    }
    return file;
  }
}
