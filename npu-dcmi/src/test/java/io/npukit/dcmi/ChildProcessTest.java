package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.PATIENT;
import static io.npukit.dcmi.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Platform;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What only a fresh JVM can show. */
class ChildProcessTest {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path temporary;
  private SimulatedLibrary library;

  /** Opens the driver twice, as a daemon that retries does, and leaves a call stuck. */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws InterruptedException {
      if (arguments[0].equals("simulated")) {
        System.out.println(SimulatedDriver.of("910-8").scan().toOptional().isPresent());
        return;
      }
      for (int attempt = 0; attempt < 2; attempt++) {
        try {
          Dcmi.Builder builder = Dcmi.builder().trustOwner(Integer.parseInt(arguments[0]));
          use(builder.deadline(Duration.ofMinutes(1)).open());
          builder
              .deadline(Duration.ofMillis(1))
              .open()
              .processCount(new ChipAddress(new CardId(2), 0));
          return;
        } catch (DriverException e) {
          System.out.println(e.kind() + " " + e.getMessage());
        }
      }
    }

    private static void use(Driver driver) throws InterruptedException {
      for (Chip chip : driver.scan().toOptional().orElseThrow().chips()) {
        driver.networkHealthy(chip.address());
        System.out.println(driver.health(chip.address()).describe());
      }
      CountDownLatch event = new CountDownLatch(1);
      driver.subscribe(ignored -> event.countDown());
      event.await();
    }
  }

  @BeforeEach
  void install() throws IOException {
    library = rig.install("300I-Pro-4");
  }

  @Test
  void findsTheLibraryThroughTheEnvironmentStartsNoProcessAndExitsDespiteAStuckCall()
      throws Exception {
    library.raise(1, 0x80E01801L);
    library.hang(Binding.PROCESSES, 0);
    Path classes = temporary.resolve("classes.log");
    Process child =
        start(library.environment(), "" + library.owner(), "-Xlog:class+load:file=" + classes);
    await().until(() -> library.subscriptions() == 1 || !child.isAlive());
    library.oneOff(0, 1, 1);

    List<String> output = finish(child);
    assertThat(output).containsSubsequence("NONE", "MAJOR", "NONE", "NONE");
    assertThat(output).filteredOn(line -> line.contains(Binding.NETWORK_HEALTH)).hasSize(1);
    assertThat(Files.readString(classes))
        .contains("com.sun.jna.Native ")
        .doesNotContain("java.lang.ProcessBuilder");
  }

  @Test
  void theSimulatedDriverLoadsNoJnaClass() throws Exception {
    Path classes = temporary.resolve("classes.log");

    assertThat(finish(start(Map.of(), "simulated", "-Xlog:class+load:file=" + classes)))
        .contains("true");
    assertThat(Files.readString(classes)).contains("SimulatedDriver").doesNotContain("com.sun.jna");
  }

  @Test
  void emptyAndRelativeEntriesNeverLoadFromTheWorkingDirectory() throws Exception {
    String relative = ":.:../" + library.directory().getFileName() + ":";

    assertThat(finish(start(Map.of("LD_LIBRARY_PATH", relative), "" + library.owner())))
        .filteredOn(line -> line.startsWith("NOT_FOUND"))
        .hasSize(2);
  }

  @Test
  void aFolderInWhichJnaCannotUnpackIsNamedOnEveryAttempt() throws Exception {
    Path impossible = Files.createFile(temporary.resolve("file")).resolve("folder");

    assertNamesFolderAndSetting(impossible, "-Djna.tmpdir=" + impossible);
  }

  @Test
  void aFolderFromWhichJnaCannotLoadIsNamedOnEveryAttempt() throws Exception {
    // As under noexec, unpacking works and loading does not: the JVM refuses this stand-in.
    Path resources = temporary.resolve("com/sun/jna/" + Platform.RESOURCE_PREFIX);
    Files.writeString(Files.createDirectories(resources).resolve("libjnidispatch.so"), "broken");

    assertNamesFolderAndSetting(
        temporary.resolve("home/.cache/JNA/temp"), "-Duser.home=" + temporary.resolve("home"));
  }

  private void assertNamesFolderAndSetting(Path folder, String option) throws Exception {
    assertThat(finish(start(library.environment(), "" + library.owner(), option)))
        .filteredOn(line -> line.startsWith("CANNOT_LOAD"))
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).contains("in " + folder + ":", "-Djna.tmpdir"));
  }

  private Process start(Map<String, String> environment, String argument, String... options)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of(options));
    String classPath = temporary + File.pathSeparator + System.getProperty("java.class.path");
    command.addAll(List.of("-cp", classPath, Child.class.getName(), argument));
    ProcessBuilder builder = new ProcessBuilder(command).directory(library.directory().toFile());
    builder.environment().remove("XDG_CACHE_HOME");
    builder.environment().putAll(environment);
    builder.redirectErrorStream(true).redirectOutput(temporary.resolve("output").toFile());
    return builder.start();
  }

  private List<String> finish(Process child) throws Exception {
    try {
      assertThat(child.waitFor(PATIENT.toSeconds(), TimeUnit.SECONDS)).isTrue();
      List<String> output = Files.readAllLines(temporary.resolve("output"));
      assertThat(child.exitValue()).as("%s", output).isZero();
      return output;
    } finally {
      child.destroyForcibly();
    }
  }
}
