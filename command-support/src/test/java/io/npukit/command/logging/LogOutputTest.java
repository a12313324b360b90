package io.npukit.command.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogOutputTest {
  @TempDir Path directory;
  private Path live;
  private Instant now = Instant.parse("2030-01-10T01:02:03.004Z");
  private final ByteArrayOutputStream console = new ByteArrayOutputStream();
  private final LogOutput output =
      new LogOutput(new PrintStream(console, false, UTF_8), new BeijingClock());

  @BeforeEach
  void nameTheFile() {
    live = directory.resolve("plugin.log");
  }

  @Test
  void linesReachTheFileOnlyWhileItIsAttached() throws IOException {
    log("before");
    attach(1000, 3);
    log("during");
    output.detach();
    log("after");

    assertThat(console.toString(UTF_8)).contains("before", "during", "after");
    assertThat(Files.readAllLines(live)).singleElement().asString().endsWith("during");
  }

  @Test
  void rotatesBeforeTheLimitIsPassedWithUtcNamesAndLocalTimeInLines() throws IOException {
    log("one");
    attach(2L * console.size(), 3);
    log("one");
    log("two");
    assertThat(names()).containsExactly("plugin.log");

    log("new");

    Path backup = directory.resolve("plugin-2030-01-10T01-02-03.004.log");
    assertThat(Files.readAllLines(backup)).hasSize(2);
    assertThat(live).content().hasLineCount(1).contains("2030/01/10 09:02:03.004000", "new");
    assertThat(mode(backup)).isEqualTo("r--------");
    assertThat(mode(live)).isEqualTo("rw-r-----");
  }

  @Test
  void newDirectoriesAre0750AndExistingOnesKeepTheirMode() throws IOException {
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    live = directory.resolve("a/b/plugin.log");
    attach(1000, 3);

    assertThat(mode(directory)).isEqualTo("rwxrwxrwx");
    assertThat(mode(directory.resolve("a"))).isEqualTo("rwxr-x---");
    assertThat(mode(directory.resolve("a/b"))).isEqualTo("rwxr-x---");
  }

  @Test
  void anExistingFileIsContinuedAndItsModeCorrected() throws IOException {
    Files.writeString(live, "old\n");
    Files.setPosixFilePermissions(live, PosixFilePermissions.fromString("rw-rw-rw-"));
    attach(1000, 3);
    log("new");

    assertThat(live).content().startsWith("old\n").endsWith("new\n");
    assertThat(mode(live)).isEqualTo("rw-r-----");
  }

  @Test
  void noLineIsLostAcrossThreadsAndRotationsWithinOneMillisecond() throws IOException {
    attach(1000, 180);
    IntStream.range(0, 300).parallel().forEach(i -> log("line " + i));

    List<String> lines = new ArrayList<>();
    for (String name : names()) {
      lines.addAll(Files.readAllLines(directory.resolve(name)));
    }
    assertThat(names()).hasSizeGreaterThan(10);
    assertThat(lines).hasSize(300).isEqualTo(console.toString(UTF_8).lines().toList());
  }

  @Test
  void onlyTheNewestBackupsAreKept() throws IOException {
    attach(1, 2);
    for (int i = 0; i < 5; i++) {
      log("line");
      now = now.plusSeconds(1);
    }

    assertThat(names())
        .containsExactly(
            "plugin-2030-01-10T01-02-06.004.log",
            "plugin-2030-01-10T01-02-07.004.log",
            "plugin.log");
  }

  @Test
  void backupsExpireAtStartAndAlsoWithoutARotation() throws IOException {
    Path expired = Files.createFile(directory.resolve("plugin-2030-01-03T01-02-03.003.log"));
    Path justKept = Files.createFile(directory.resolve("plugin-2030-01-03T01-02-03.004.log"));
    attach(1000, 3);
    assertThat(expired).doesNotExist();
    assertThat(justKept).exists();

    now = now.plus(Duration.ofHours(1));
    log("later");
    assertThat(justKept).doesNotExist();
  }

  @Test
  void pruningSparesWhatIsNotOurBackup() throws IOException {
    for (String name :
        List.of(
            "plugin-2020-01-01T00-00-00.000.log.gz",
            "plugin-2020-01-01T00-00-00.000.txt",
            "plugin-2020-13-01T00-00-00.000.log",
            "plugin-2020-01-01 00:00:00.000.log",
            "plugon-2020-01-01T00-00-00.000.log",
            "plugin-notes.log")) {
      Files.createFile(directory.resolve(name));
    }
    Files.createDirectory(directory.resolve("plugin-2020-01-02T00-00-00.000.log"));
    Files.createSymbolicLink(
        directory.resolve("plugin-2020-01-03T00-00-00.000.log"), Path.of("plugin-notes.log"));

    attach(1000, 1);

    assertThat(names()).hasSize(9);
  }

  @Test
  void aDeletedFileComesBackWithItsDirectory() throws IOException {
    live = directory.resolve("logs/plugin.log");
    attach(1000, 3);
    Files.delete(live);
    Files.delete(live.getParent());
    log("back");

    assertThat(live).content().hasLineCount(1).endsWith("back\n");
  }

  @Test
  void aSymbolicLinkIsNeverFollowed() throws IOException {
    Path target = Files.writeString(directory.resolve("precious"), "kept");
    attach(1000, 3);
    Files.delete(live);
    Files.createSymbolicLink(live, target);
    log("while running");
    output.detach();

    assertThatIOException()
        .isThrownBy(() -> attach(1000, 3))
        .withMessageContainingAll(live.toString(), "symbolic link", "-logFile");
    assertThat(target).hasContent("kept");
  }

  @Test
  void aPathThatCannotBeALogFailsTheStartWithARemedy() throws IOException {
    Files.createFile(directory.resolve("file"));
    Files.createDirectory(directory.resolve("folder"));
    for (String name : List.of("file/plugin.log", "folder", "folder/../plugin.log")) {
      live = directory.resolve(name);
      assertThatIOException()
          .isThrownBy(() -> attach(1000, 3))
          .withMessageContainingAll(live.toString(), "-logFile");
    }
  }

  @Test
  void aWriteFailureIsSaidOnceSparesStdoutAndHeals() throws IOException {
    attach(1000, 3);
    Files.delete(live);
    Files.createDirectory(live);
    log("first");
    log("second");
    Files.delete(live);
    Files.writeString(live, "half a li");
    log("third");

    assertThat(console.toString(UTF_8))
        .contains("first", "second", "third")
        .containsOnlyOnce("Cannot write the log file");
    assertThat(Files.readAllLines(live))
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("half a li"),
            line -> assertThat(line).startsWith("[WARN]").endsWith("only to stdout: 2"),
            line -> assertThat(line).endsWith("third"));
  }

  @Test
  void anInterruptedThreadStillLogsAndStaysInterrupted() throws IOException {
    attach(1000, 3);
    Thread.currentThread().interrupt();
    log("stopping");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(live).content().endsWith("stopping\n");
  }

  private void attach(long maxBytes, int maxBackups) throws IOException {
    output.attach(new LogSettings(live, 0, 7, maxBackups), maxBytes);
  }

  private void log(String message) {
    output.write(Severity.INFO, "a/B.java:1", message, null);
  }

  private List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  private final class BeijingClock extends Clock {
    @Override
    public Instant instant() {
      return now;
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.ofHours(8);
    }

    @Override
    public Clock withZone(ZoneId zone) {
      return Clock.fixed(now, zone);
    }
  }
}
