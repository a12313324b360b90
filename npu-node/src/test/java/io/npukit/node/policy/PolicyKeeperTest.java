package io.npukit.node.policy;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicyKeeperTest {
  private static final FaultCode CODE = FaultCode.parse("80E01801");
  private static final String MILD = "{\"SubHealthFaultCodes\": [\"80E01801\"]}\n";
  private static final String GRAVE = "{\"SeparateNPUCodes\": [\"80E01801\"]}\n";
  private static final String BAD = "{\"SeparateNPUCodes\": [\"oops\"]}";
  private static final String KEY = "faultCode.json";

  @TempDir Path host;
  @TempDir Path state;
  private final BlockingQueue<FaultPolicy> told = new LinkedBlockingQueue<>();

  @Test
  void withoutOverridesItGivesTheDefaultsOnceAndWritesNothing() {
    PolicyKeeper keeper = restarted();
    keeper.override(Map.of("PollInterval", "x", "SwitchFaultCode.json", "x"));
    keeper.look();
    assertThat(told).containsExactly(FaultPolicy.builtIn());
    assertThat(keeper.problems()).isEmpty();
    assertThat(state).isEmptyDirectory();
  }

  @Test
  void itsThreadFollowsTheFiles() throws Exception {
    try (PolicyKeeper keeper = PolicyKeeper.start(host, Optional.empty(), told::add)) {
      assertThat(told.poll()).isEqualTo(FaultPolicy.builtIn());
      Files.move(Files.writeString(host.resolve("draft"), GRAVE), file(KEY));
      assertThat(told.poll(1, TimeUnit.MINUTES)).isEqualTo(FaultPolicy.builtIn().withCodes(GRAVE));
      assertThat(keeper.problems()).isEmpty();
    }
  }

  @Test
  void aKeyOutranksItsFileUntilItIsGone() throws IOException {
    Files.writeString(file(KEY), MILD);
    PolicyKeeper keeper = restarted();
    keeper.override(Map.of("faultcode.json", GRAVE));
    keeper.override(Map.of(KEY, GRAVE + "\n"));
    keeper.override(Map.of());
    Files.delete(file(KEY));
    keeper.look();
    assertThat(levels())
        .containsExactly(
            FaultLevel.DEGRADED, FaultLevel.SEPARATE, FaultLevel.DEGRADED, FaultLevel.RESTART_JOB);
  }

  @Test
  void aBadFileKeepsItsLastGoodTextAlsoAcrossARestart() throws IOException {
    Files.writeString(file(KEY), MILD);
    PolicyKeeper keeper = restarted();
    Files.writeString(file(KEY), BAD);
    keeper.look();
    assertThat(keeper.problems())
        .singleElement()
        .asString()
        .startsWith("/usr/local/faultCode.json is refused: SeparateNPUCodes[0] is \"oops\"");
    keeper = restarted();
    assertThat(keeper.problems()).hasSize(1);
    Files.writeString(file(KEY), GRAVE);
    keeper.look();
    assertThat(keeper.problems()).isEmpty();
    assertThat(levels())
        .containsExactly(FaultLevel.DEGRADED, FaultLevel.DEGRADED, FaultLevel.SEPARATE);
  }

  @Test
  void aBadKeyIsLoggedOnceAndKeepsItsLastGoodTextAlsoThroughAnOutage() {
    PolicyKeeper keeper = restarted();
    keeper.override(Map.of(KEY, GRAVE));
    PrintStream before = System.err;
    var log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      keeper.override(Map.of(KEY, BAD));
      keeper.look();
      keeper.override(Map.of(KEY, BAD));
    } finally {
      System.setErr(before);
    }
    assertThat(log.toString(UTF_8)).containsOnlyOnce("mindx-dl-fault-config is refused");
    assertThat(keeper.problems()).hasSize(1);
    restarted();
    assertThat(levels())
        .containsExactly(FaultLevel.RESTART_JOB, FaultLevel.SEPARATE, FaultLevel.SEPARATE);
  }

  @Test
  void anEditThatKeepsSizeAndTimeIsSeenWhileTheFileIsFresh() throws IOException {
    Instant edited = Instant.parse("2030-01-01T00:00:00Z");
    WatchedFile watched = new WatchedFile(file(KEY));
    List<String> read = new ArrayList<>();
    for (int second = 1; second <= 4; second++) {
      Files.setLastModifiedTime(Files.writeString(file(KEY), "" + second), FileTime.from(edited));
      read.add(watched.read(edited.plusSeconds(second)).orElseThrow());
    }
    assertThat(read).containsExactly("1", "2", "3", "3");
  }

  @Test
  void readsUtf16() throws IOException {
    Files.writeString(file(KEY), "\uFEFF" + GRAVE, UTF_16LE);
    restarted();
    assertThat(levels()).containsExactly(FaultLevel.SEPARATE);
  }

  @Test
  void aFolderOrAHugeFileIsAProblem() throws IOException {
    Files.createDirectory(file(KEY));
    Files.writeString(file("faultCustomization.json"), " ".repeat(70_000));
    assertThat(restarted().problems())
        .satisfiesExactly(
            first -> assertThat(first).contains("not a plain file"),
            second -> assertThat(second).contains("larger than 64 KiB"));
    assertThat(told).containsExactly(FaultPolicy.builtIn());
  }

  @Test
  void aPolicyThatCannotBeSavedAppliesAndIsSavedLater() throws IOException {
    PolicyKeeper keeper = restarted();
    Files.delete(state);
    keeper.override(Map.of(KEY, GRAVE));
    assertThat(levels()).endsWith(FaultLevel.SEPARATE);
    assertThat(keeper.problems()).singleElement().asString().startsWith("Cannot write");
    Files.createDirectory(state);
    keeper.look();
    assertThat(keeper.problems()).isEmpty();
    assertThat(state.resolve("policy.json")).exists();
  }

  @Test
  void readsAndWritesVersionOneOfItsFile() throws IOException {
    Path fixture = Path.of("src/test/resources/state-v1/policy.json");
    String waits = "{\"GraceTolerance\": {\"WaitDeviceResetTime\": %s}}\n";
    Files.writeString(file(KEY), MILD);
    Files.writeString(file("faultCustomization.json"), waits.replace("%s", "60"));
    restarted().override(Map.of(KEY, GRAVE, "faultCustomization.json", waits.replace("%s", "180")));
    assertThat(state.resolve("policy.json")).hasSameTextualContentAs(fixture);
    told.clear();
    restarted();
    assertThat(levels()).containsExactly(FaultLevel.SEPARATE);
    assertThat(told.remove().bootPatience()).hasSeconds(180);
  }

  @Test
  void aStoredTextThatIsBadDoesNotPreventTheStart() throws IOException {
    Files.writeString(state.resolve("policy.json"), "{\"version\":1,\"codesKey\":\"[\"}");
    restarted();
    assertThat(told).containsExactly(FaultPolicy.builtIn());
  }

  @Test
  void aClosedKeeperDoesNothing() throws IOException {
    PolicyKeeper keeper = restarted();
    keeper.close();
    Files.writeString(file(KEY), MILD);
    keeper.look();
    keeper.override(Map.of(KEY, GRAVE));
    assertThat(told).hasSize(1);
    assertThat(state).isEmptyDirectory();
  }

  /** Returns a keeper without its thread. */
  private PolicyKeeper restarted() {
    PolicyKeeper keeper = new PolicyKeeper(host, Optional.of(state), told::add);
    keeper.look();
    return keeper;
  }

  private Path file(String name) throws IOException {
    return Files.createDirectories(host.resolve("usr/local")).resolve(name);
  }

  private List<FaultLevel> levels() {
    return told.stream().map(policy -> policy.levelOf(CODE).orElseThrow()).toList();
  }
}
