package io.npukit.testkit.dcmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatedLibraryTest {
  @TempDir Path temporary;

  @Test
  void behavesAsTheDriverDoesForACallerInC() throws Exception {
    try (SimulatedLibrary library = SimulatedLibrary.create("910-8")) {
      library.raise(3, 0x80E01801L);

      assertThat(runCaller(library))
          .containsExactly(
              "list before init -8005",
              "init 0",
              "cards 8, from 2 to 23",
              "card 11 is logic 4, physical 3, health 2",
              "subscribe 0, again -8020",
              "first event 80c98008 on logic 6, severity 3, assertion 1",
              "overlapping init 0");
      assertThat(library.subscriptions()).isEqualTo(1);
      assertThat(library.violations())
          .containsExactly(
              "violation: bad command: rise 5 80C98008",
              "violation: dcmi_init began, and an init overlaps a call");
    }
  }

  @Test
  void installsWithModesThatPassTheTrustRulesAndCleansUp() throws IOException {
    Path directory;
    try (SimulatedLibrary library = SimulatedLibrary.create("no-cards")) {
      directory = library.directory();
      for (Path path : List.of(directory, library.library())) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
            .isEqualTo("rwxr-xr-x");
      }
      assertThat(library.environment().get("LD_LIBRARY_PATH")).startsWith(directory.toString());
    }
    assertThat(directory).doesNotExist();
  }

  @Test
  void leavesOtherFilesInAChosenFolderAlone() throws IOException {
    Path other = Files.writeString(temporary.resolve("other"), "");

    SimulatedLibrary.builder("910-4").directory(temporary).create().close();

    assertThat(temporary.toFile().list()).containsExactly(other.getFileName().toString());
  }

  @Test
  void refusesTriggersForChipsAndFunctionsThatDoNotExist() throws IOException {
    try (SimulatedLibrary library = SimulatedLibrary.create("310P-sparse-4")) {
      assertThatThrownBy(() -> library.setLost(1, true)).hasMessageContaining("[0, 2, 3, 5]");
      assertThatThrownBy(() -> library.hang("dcmi_health", 0)).hasMessageContaining("dcmi_health");
    }
  }

  @Test
  void refusesVnpusThatCannotExist() throws IOException {
    try (SimulatedLibrary library = SimulatedLibrary.create("910-4")) {
      library.createVnpu(1, 116, "vir02");

      assertThatThrownBy(() -> library.createVnpu(1, 117, "vir01")).hasMessageContaining("vir16");
      assertThatThrownBy(() -> library.createVnpu(1, 116, "vir02")).hasMessageContaining("exists");
      assertThatThrownBy(() -> library.createVnpu(1, 132, "vir02")).hasMessageContaining("116");
      assertThatThrownBy(() -> library.destroyVnpu(117)).hasMessageContaining("117");
      assertThat(library.vnpus()).hasSize(1);
    }
  }

  @Test
  void namesACompilerThatIsMissing() {
    assertThatThrownBy(
            () -> SimulatedLibrary.builder("910-8").cache(temporary).compiler("no-cc").create())
        .hasMessageContainingAll("no-cc", "Install");
  }

  @Test
  void laysOutAHostByPhysicalIdAndPciAddress() throws IOException {
    SimulatedHost.layOut(temporary, SimulatedMachine.named("310P-high-4"));

    assertThat(temporary.resolve("dev").toFile().list())
        .containsExactlyInAnyOrder(
            "davinci10 davinci12 davinci14 davinci16 davinci_manager devmm_svm hisi_hdc"
                .split(" "));
    assertThat(temporary.resolve("sys/bus/pci/devices/0000:81:00.0/device")).hasContent("0xd500");
    assertThat(temporary.resolve("sys/bus/pci/devices/0000:81:00.0/numa_node")).hasContent("1");
  }

  private List<String> runCaller(SimulatedLibrary library) throws Exception {
    Files.writeString(temporary.resolve("abi.h"), Resources.text("abi.h"));
    Files.writeString(temporary.resolve("caller.c"), Resources.text("caller.c"));
    String folder = "-L" + library.directory();
    run(library, "gcc", "-Wall", "-Werror", "-pthread", "caller.c", folder, "-ldcmi");
    return run(library, "./a.out", library.directory().toString());
  }

  private List<String> run(SimulatedLibrary library, String... command) throws Exception {
    Path output = temporary.resolve("output");
    ProcessBuilder builder = new ProcessBuilder(command).directory(temporary.toFile());
    builder.environment().putAll(library.environment());
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
      return Files.readAllLines(output);
    } finally {
      process.destroyForcibly();
    }
  }
}
