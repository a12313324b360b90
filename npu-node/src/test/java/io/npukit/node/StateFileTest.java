package io.npukit.node;

import static io.npukit.node.TestNode.id;
import static io.npukit.node.TestNode.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.NodeSettings.Option;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.ClaimName;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import io.npukit.node.policy.FaultHistory;
import io.npukit.node.policy.FaultPolicy;
import io.npukit.node.reset.Attempts;
import io.npukit.node.reset.Resets;
import io.npukit.node.reset.Run;
import io.npukit.node.store.StateFile;
import io.npukit.node.vnpu.Slice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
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
              Grant.anonymous(Map.of(Token.of(4), id(3))),
              Grant.anonymous(
                  Map.of(
                      Token.core(9),
                      id(0),
                      Token.replica(id(2), 1),
                      id(2),
                      Token.vnpu(id(1), new VnpuId(116)),
                      id(1)))),
          List.of(
              new Claim(
                  new ClaimName("team", "shared"),
                  Optional.of("uid-c"),
                  List.of(
                      new Claim.Use("node-1", Token.of(7), List.of("npus"), false),
                      new Claim.Use(
                          "node-1", Token.vnpu(id(6), new VnpuId(196)), List.of("a", "b"), true))),
              new Claim(
                  new ClaimName("team", "listed"),
                  Optional.empty(),
                  List.of(new Claim.Use("node-1", Token.of(5), List.of(), false))),
              Claim.asked(new ClaimName("default", "refused"), "uid-d")));
  private static final Holds HOLDS =
      new Holds(
          new Holds.Held(ids(3, 4), ids(3)),
          new Holds.Held(ids(0, 5), ids(5)),
          new Holds.Held(ids(2), ids()),
          true);

  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Resets RESETS =
      new Resets(
          Optional.of(new Run(id(1), ids(0, 1, 2, 3), Run.Phase.BOOTING, Instant.EPOCH)),
          Map.of(
              id(1),
              new Attempts(List.of(START, START.plusMillis(300_250)), false),
              id(6),
              new Attempts(List.of(), true)),
          Map.of(),
          Instant.EPOCH);
  private static final List<Slice> SLICES =
      List.of(
          new Slice(
              new VnpuId(100),
              id(0),
              "vir04_3c",
              OptionalInt.of(2),
              "uid-a",
              new PodName("default", "job2"),
              true),
          new Slice(
              new VnpuId(116),
              id(1),
              "vir01",
              OptionalInt.empty(),
              "uid-b",
              new PodName("team", "job3"),
              false));
  private static final Stored STORED = new Stored(LEDGER, HOLDS, histories(), RESETS, SLICES);
  private static final List<String> FILES =
      List.of("ledger.json", "holds.json", "faults.json", "resets.json", "vnpus.json");

  @TempDir Path folder;

  /** Chip 2 has a count and a link that is down, and a frequency rule has separated chip 5. */
  private static Map<PhysicalId, FaultHistory> histories() {
    Set<FaultCode> twice = Set.of(FaultCode.parse("80E01801"));
    return Map.of(
        id(2),
        FaultHistory.NONE
            .observe(TestNode.POLICY, Set.of(TestNode.RESTART, FaultPolicy.LINK_DOWN), START)
            .observe(TestNode.POLICY, Set.of(FaultPolicy.LINK_DOWN), START.plusSeconds(21)),
        id(5),
        FaultHistory.NONE
            .observe(TestNode.POLICY, twice, START)
            .observe(TestNode.POLICY, Set.of(), START.plusSeconds(60))
            .observe(TestNode.POLICY, twice, START.plusSeconds(120)));
  }

  private static NodeStore storeOf(Stored stored) {
    NodeSettings settings =
        NodeSettings.defaults().with(Option.FOLLOWS_PODS, true).with(Option.HOLDS_RECOVERED, true);
    return new NodeStore(NodeState.initial(settings, TestNode.POLICY, stored, START), () -> START);
  }

  @Test
  void version1OfEachFileOpensWhole() throws IOException {
    for (String name : FILES) {
      Files.copy(VERSION_1.resolve(name), folder.resolve(name));
    }

    assertThat(new StateFolder(folder).load()).isEqualTo(STORED);
  }

  @Test
  void whatIsSavedIsTheFixture() throws IOException {
    new StateFolder(folder).save(storeOf(STORED));

    for (String name : FILES) {
      assertThat(folder.resolve(name)).hasSameTextualContentAs(VERSION_1.resolve(name));
    }
  }

  @Test
  void aFileThatCannotBeWrittenKeepsNoOtherFromIt() throws IOException {
    Files.createDirectories(folder.resolve("holds.json.new/in-the-way"));

    assertThatIOException()
        .isThrownBy(() -> new StateFolder(folder).save(storeOf(STORED)))
        .withMessageContaining("holds.json");
    assertThat(new StateFolder(folder).load())
        .isEqualTo(new Stored(LEDGER, Holds.NONE, histories(), RESETS, SLICES));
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
  void whatIsSavedCanBeReadBackAndOneByteMoreIsRefused() throws IOException {
    StateFile<Ledger> file = new StateFile<>(folder, new LedgerFormat());
    file.save(ledgerOfPod(""));
    int room = (1 << 20) - (int) Files.size(folder.resolve("ledger.json"));
    Ledger largest = ledgerOfPod("u".repeat(room));

    file.save(largest);

    assertThatIOException()
        .isThrownBy(() -> file.save(ledgerOfPod("u".repeat(room + 1))))
        .withMessageContainingAll("ledger.json", "1048577 bytes", "the limit is 1 MiB");
    assertThat(new StateFile<>(folder, new LedgerFormat()).load()).isEqualTo(largest);
  }

  private static Ledger ledgerOfPod(String uid) {
    Optional<Owner> owner = Optional.of(new Owner(uid, "main"));
    return new Ledger(
        List.of(new Grant(owner, Optional.empty(), Grant.namesakes(List.of(Token.of(0))))));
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
