package io.npukit.operator.agent.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParser;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Result;
import io.npukit.operator.api.Names;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MemoryFileTest {
  @TempDir Path root;
  private HostTree files;

  @BeforeEach
  void makeHost() throws IOException {
    files = new HostTree(root);
  }

  @Test
  void readsAndWritesEveryFieldOfFormatOne() throws IOException {
    files.write(MemoryFile.PATH, fixture());
    MemoryFile file = MemoryFile.open(files);
    files.delete(MemoryFile.PATH);

    file.commit(file.get());

    assertThat(file.get().install().orElseThrow().next().version()).isEqualTo("25.5.0");
    assertThat(JsonParser.parseString(files.text(MemoryFile.PATH).orElseThrow()))
        .isEqualTo(JsonParser.parseString(fixture()));
  }

  @Test
  void anOwedRebootSurvivesEvenWithoutAnOldVersion() throws IOException {
    MemoryFile file = MemoryFile.open(files);

    file.commit(file.get().with(file.get().boot().withDriver(false)));

    assertThat(MemoryFile.open(files).get().boot().owesReboot()).isTrue();
  }

  @Test
  void refusesAnotherFormat() throws IOException {
    files.write(MemoryFile.PATH, "{\"format\": 2}");

    assertThatThrownBy(() -> MemoryFile.open(files))
        .hasMessageContaining("has format 2, and this agent reads 1");
  }

  static Stream<String> damaged() throws IOException {
    String whole = fixture();
    return Stream.of(
        "",
        "\0\0\0\0",
        "[]",
        "{}",
        whole.substring(0, whole.length() / 2),
        whole.replace("\"done\": 1", "\"done\": 2"),
        whole.replace("\"done\": 1", "\"done\": \"one\""),
        whole.replace("\"job\": \"", "\"job\": \"../"),
        whole.replace("Running", "Walking"));
  }

  @ParameterizedTest
  @MethodSource("damaged")
  void aDamagedFileIsNeverTakenForAnEmptyMemory(String text) throws IOException {
    files.write(MemoryFile.PATH, text);

    assertThatThrownBy(() -> MemoryFile.open(files))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("is damaged");
    assertThat(files.text(MemoryFile.PATH)).contains(text);
  }

  @Test
  void whatCannotBeStoredIsNotCommittedButMayBeNoted() throws IOException {
    MemoryFile file = MemoryFile.open(files);
    files.write(Names.AGENT_FOLDER, "in the way");
    Memory next = file.get().with(outcome("a"));

    assertThatThrownBy(() -> file.commit(next)).isInstanceOf(IOException.class);
    assertThat(file.get().orders()).isEmpty();

    file.note(next);
    assertThat(file.get()).isEqualTo(next);
  }

  @Test
  void keepsTheLatest32Orders() throws IOException {
    Memory memory = MemoryFile.open(files).get();
    for (int i = 0; i <= 32; i++) {
      memory = memory.with(outcome("o" + i));
    }

    assertThat(memory.orders()).hasSize(32).startsWith(outcome("o1")).endsWith(outcome("o32"));
  }

  private static Outcome outcome(String id) {
    return new Outcome(id, Result.SUCCEEDED, false, "", "");
  }

  private static String fixture() throws IOException {
    try (InputStream file = MemoryFileTest.class.getResourceAsStream("agent-1.json")) {
      return new String(file.readAllBytes(), UTF_8);
    }
  }
}
