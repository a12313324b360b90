package io.npukit.node;

import static io.npukit.node.TestNode.SEPARATE;
import static io.npukit.node.TestNode.chips;
import static io.npukit.node.TestNode.id;
import static io.npukit.node.TestNode.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.Family;
import io.npukit.dcmi.Severity;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.NodeSettings.Option;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.ClaimName;
import io.npukit.node.ledger.ListedClaim;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimRulesTest {
  private static final Token FIRST_PART = Token.vnpu(id(1), new VnpuId(116));
  private static final Token SECOND_PART = Token.vnpu(id(1), new VnpuId(117));

  private final TestNode node = node(true);

  @Test
  void aChipGoesToOneClaimUntilThatIsUnprepared() {
    Claim first = claim("first", 0, 1);
    Claim second = claim("second", 1, 2);
    node.apply(new Input.ClaimPrepared(first)).apply(new Input.ClaimPrepared(second));

    assertThat(objection(second)).contains("Ascend910-1 is held by the claim team/first");
    assertThat(node.snapshot().occupancy().held()).isEqualTo(ids(0, 1));

    node.apply(new Input.ClaimUnprepared(first));
    assertThat(objection(second)).isEmpty();
  }

  @Test
  void aPreparedClaimKeepsAFaultyChipAndCannotChangeItsDevices() {
    node.apply(new Input.ClaimPrepared(claim("job", 0))).poll(0, Severity.MAJOR, SEPARATE);
    node.poll(1, Severity.MAJOR, SEPARATE);

    assertThat(objection(claim("job", 0))).isEmpty();
    assertThat(objection(claim("job", 2))).contains("still prepared with other devices");
    assertThat(objection(claim("new", 1))).contains("Ascend910-1 takes no new work");
    assertThat(objection(claim("new", 8))).contains("is not on this node");
  }

  @Test
  void aChipOfADevicePluginsPodIsRefusedWhicheverRecordShowsIt() {
    node.hold(2).checkpoint(3);

    assertThat(objection(claim("job", 2))).contains("held by a pod of the device plugin API");
    assertThat(objection(claim("job", 3))).contains("held by a pod of the device plugin API");
    assertThat(objection(claim("job", 4))).isEmpty();
  }

  @Test
  void aRunningPodWhoseChipsAreUnknownIsNamed() {
    PodName name = new PodName("team", "old");
    node.apply(
        new Input.PodsSeen(
            List.of(new PodFacts("uid", name, PodFacts.Stage.STARTED, 1, ids(), ids()))));

    assertThat(objection(claim("job", 4))).contains("may be held by the pod team/old");
  }

  @Test
  void adminAccessGetsAHeldOrFaultyChipAndKeepsItFromNobody() {
    node.apply(new Input.ClaimPrepared(claim("job", 0))).poll(1, Severity.MAJOR, SEPARATE);
    Claim watch = claim("watch", true, Token.of(0), Token.of(1), Token.of(2));

    assertThat(objection(watch)).isEmpty();
    node.apply(new Input.ClaimPrepared(watch));
    assertThat(objection(claim("next", 2))).isEmpty();
    assertThat(objection(claim("watch", 0, 1, 2))).contains("still prepared with other devices");
  }

  @Test
  void theVnpusOfAChipGoToOneClaimEachAndTheChipToNone() {
    node.inspect(1, 2, 0, true).apply(new Input.ClaimPrepared(claim("a", false, FIRST_PART)));

    assertThat(objection(claim("b", false, SECOND_PART))).isEmpty();
    assertThat(objection(claim("b", false, FIRST_PART))).contains("held by the claim team/a");
    assertThat(objection(claim("b", 1))).contains("held by the claim team/a");
    assertThat(objection(claim("b", false, SECOND_PART, Token.of(2)))).contains("only one vNPU");
    assertThat(objection(claim("b", false, Token.vnpu(id(1), new VnpuId(118)))))
        .contains("no longer has the vNPU 118");
  }

  @Test
  void withoutDraAClaimsChipIsNotListedAndNoNewClaimIsTaken() {
    TestNode classic = node(false).apply(new Input.ClaimsCheckpointed(List.of(claim("old", 3))));

    assertThat(classic.availability(3)).isEqualTo(Availability.UNLISTED);
    assertThat(ClaimRules.objection(classic.state, claim("old", 3), classic.now)).isEmpty();
    assertThat(ClaimRules.objection(classic.state, claim("new", 4), classic.now).orElseThrow())
        .contains("runs without -dra");

    classic.apply(new Input.ClaimUnprepared(claim("old")));
    assertThat(classic.availability(3)).isEqualTo(Availability.AVAILABLE);
  }

  @Test
  void theKubeletsRecordsRestoreAClaimButNeverEndOne() {
    Claim listed =
        new Claim(new ClaimName("team", "job"), Optional.empty(), claim("job", 5).uses());
    node.apply(
        new Input.ClaimsListed(List.of(new ListedClaim(new PodName("team", "p"), "c", listed))));
    assertThat(claims()).containsExactly(listed);

    node.apply(new Input.ClaimsCheckpointed(List.of(claim("job", 5))));
    node.apply(new Input.ClaimsCheckpointed(List.of())).apply(new Input.ClaimsListed(List.of()));
    assertThat(claims()).containsExactly(claim("job", 5));
  }

  @Test
  void aLateReadingDoesNotReviveAClaimThatHasJustEnded() {
    Input reading = new Input.ClaimsCheckpointed(List.of(claim("job", 5)));
    node.apply(reading).apply(new Input.ClaimUnprepared(claim("job")));

    node.after(Duration.ofSeconds(59)).apply(reading);
    assertThat(claims()).isEmpty();

    node.after(Duration.ofSeconds(1)).apply(reading);
    assertThat(claims()).containsExactly(claim("job", 5));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void inAnyHistoryAClaimIsTakenExactlyIfItsChipsAreFreeOrItsOwn(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Map<String, Claim> model = new HashMap<>();
    for (int step = 0; step < 400; step++) {
      String name = "claim-" + random.nextInt(6);
      Claim claim = claim(name, random.ints(1 + random.nextInt(3), 0, 8).distinct().toArray());
      switch (random.nextInt(4)) {
        case 0 -> {
          node.apply(new Input.ClaimUnprepared(claim));
          model.remove(name);
        }
        case 1 -> node.apply(new Input.ClaimsCheckpointed(List.copyOf(model.values())));
        default -> {
          node.apply(new Input.ClaimAsked(claim(name))).apply(new Input.ClaimPrepared(claim));
          if (model.values().stream()
              .noneMatch(other -> claim.chips().stream().anyMatch(other.chips()::contains))) {
            model.putIfAbsent(name, claim);
          }
        }
      }
      node.after(Duration.ofSeconds(random.nextInt(40)));

      assertThat(claims())
          .filteredOn(Claim::isPrepared)
          .map(it -> Map.entry(it.name(), Set.copyOf(it.tokens())))
          .containsExactlyInAnyOrderElementsOf(
              model.values().stream()
                  .map(it -> Map.entry(it.name(), Set.copyOf(it.tokens())))
                  .toList());
    }
  }

  private List<Claim> claims() {
    return node.snapshot().occupancy().ledger().claims();
  }

  private String objection(Claim claim) {
    return ClaimRules.objection(node.state, claim, node.now).orElse("");
  }

  private static TestNode node(boolean dra) {
    return TestNode.healthy(
        NodeSettings.defaults().with(Option.DRA, dra),
        chips(Family.ASCEND_910, 0, 1, 2, 3, 4, 5, 6, 7));
  }

  private static Claim claim(String name, int... chips) {
    return claim(name, false, IntStream.of(chips).mapToObj(Token::of).toArray(Token[]::new));
  }

  private static Claim claim(String name, boolean adminAccess, Token... tokens) {
    return new Claim(
        new ClaimName("team", name),
        Optional.of("uid-" + name),
        Stream.of(tokens)
            .map(token -> new Claim.Use("node", token, List.of("npus"), adminAccess))
            .toList());
  }
}
