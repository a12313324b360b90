package io.npukit.node;

import static io.npukit.node.TestNode.id;
import static io.npukit.node.TestNode.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import io.npukit.node.store.StateFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateFileTest {
  private static final Path VERSION_1 = Path.of("src/test/resources/state-v1");
  private static final Ledger LEDGER =
      new Ledger(
          List.of(
              new Grant(
                  Optional.of(new Owner("uid-a", "main")),
                  Optional.of(new PodName("default", "job2")),
                  Map.of(Token.of(6), id(0), Token.of(7), id(1))),
              new Grant(
                  Optional.of(new Owner("uid-b", "init")),
                  Optional.empty(),
                  Map.of(Token.of(5), id(2))),
              Grant.anonymous(Map.of(Token.of(4), id(3)))));
  private static final Holds HOLDS =
      new Holds(
          new Holds.Held(ids(3, 4), ids(3)),
          new Holds.Held(ids(0, 5), ids(5)),
          new Holds.Held(ids(2), ids()),
          true);

  @TempDir Path folder;

  @Test
  void version1OfEachFileOpensWhole() throws IOException {
    Files.copy(VERSION_1.resolve("ledger.json"), folder.resolve("ledger.json"));
    Files.copy(VERSION_1.resolve("holds.json"), folder.resolve("holds.json"));

    assertThat(new StateFile<>(folder, new LedgerFormat()).load()).isEqualTo(LEDGER);
    assertThat(new StateFile<>(folder, new HoldsFormat()).load()).isEqualTo(HOLDS);
  }

  @Test
  void whatIsSavedIsTheFixture() throws IOException {
    new StateFile<>(folder, new LedgerFormat()).save(LEDGER);
    new StateFile<>(folder, new HoldsFormat()).save(HOLDS);

    for (String name : List.of("ledger.json", "holds.json")) {
      assertThat(folder.resolve(name)).hasSameTextualContentAs(VERSION_1.resolve(name));
    }
  }

  @Test
  void nothingIsWrittenWhileThereIsNothingToStore() throws IOException {
    StateFile<Ledger> file = new StateFile<>(folder, new LedgerFormat());

    file.save(file.load());

    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"version\":1,\"grants\":[{\"chips\":{\"6\":",
        "{\"version\":1,\"grants\":[{\"chips\":{\"6\":999}}]}",
        "{\"version\":1,\"grants\":[]} {}",
        "{\"version\":1}",
        "{\"version\":99,\"grants\":[]}",
        "[]"
      })
  void aFileThatCannotBeReadIsKeptAside(String content) throws IOException {
    Files.writeString(folder.resolve("ledger.json"), content);

    assertThat(new StateFile<>(folder, new LedgerFormat()).load()).isEqualTo(Ledger.EMPTY);

    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files)
          .singleElement()
          .satisfies(
              kept -> {
                assertThat(kept.getFileName().toString()).startsWith("ledger.json.unreadable-");
                assertThat(kept).hasContent(content);
              });
    }
  }

  @Test
  void aFailedSaveLeavesTheOldFileAndNamesTheRemedy() throws IOException {
    StateFile<Ledger> file = new StateFile<>(folder, new LedgerFormat());
    file.save(LEDGER);
    Files.createDirectories(folder.resolve("ledger.json.new/in-the-way"));

    assertThatIOException()
        .isThrownBy(() -> file.save(Ledger.EMPTY))
        .withMessageContaining("Make room on that disk");
    assertThat(new StateFile<>(folder, new LedgerFormat()).load()).isEqualTo(LEDGER);
  }
}
