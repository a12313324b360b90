package io.npukit.node;

import static java.util.stream.Collectors.toSet;

import io.npukit.dcmi.CardId;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.ChipAddress;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.LogicId;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.ReturnCode;
import io.npukit.dcmi.Severity;
import io.npukit.dcmi.Vnpu;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import io.npukit.node.policy.FaultPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/** Drives the pure state by hand: a clock, and chips whose card, logic and physical IDs differ. */
final class TestNode {
  static final FaultPolicy POLICY = FaultPolicy.builtIn();
  static final FaultCode SEPARATE = FaultCode.parse("80E18402");
  static final FaultCode RESTART = FaultCode.parse("80E18005");
  static final FaultCode HARMLESS = FaultCode.parse("80E21007");
  static final FaultCode UNLISTED = FaultCode.parse("8ABCDEF0");
  static final HostFacts HOST =
      new HostFacts(Set.of("davinci_manager", "hisi_hdc", "devmm_svm"), Set.of(), Map.of());

  NodeState state;
  Instant now = Instant.parse("2030-01-01T00:00:00Z");

  TestNode(NodeSettings settings) {
    state = NodeState.initial(settings, POLICY, Stored.NOTHING, now);
  }

  /** Returns a 910 server whose eight chips have been polled and are well. */
  static TestNode healthy910() {
    return healthy(NodeSettings.defaults(), chips(Family.ASCEND_910, 0, 1, 2, 3, 4, 5, 6, 7));
  }

  static TestNode healthy(NodeSettings settings, List<Chip> chips) {
    TestNode node = new TestNode(settings).scan(chips);
    chips.forEach(chip -> node.poll(chip.physicalId().value(), Severity.NONE));
    return node;
  }

  static List<Chip> chips(Family family, int... ids) {
    return IntStream.of(ids).mapToObj(id -> chip(family, id, 100 + 3 * id, 0, "", 0x99)).toList();
  }

  static Chip chip(Family family, int id, int card, int index, String product, int board) {
    return new Chip(
        id(id),
        new LogicId(id + 1),
        new ChipAddress(new CardId(card), index),
        Optional.ofNullable(family),
        family == null ? "999X" : "known",
        Optional.of(product).filter(text -> !text.isEmpty()),
        OptionalInt.of(board),
        Optional.of("0000:%02x:00.0".formatted(id)));
  }

  static PhysicalId id(int value) {
    return new PhysicalId(value);
  }

  static Set<PhysicalId> ids(int... values) {
    return IntStream.of(values).mapToObj(PhysicalId::new).collect(toSet());
  }

  static <T> Reading<T> failed(int code) {
    return new Reading.Failed<>("dcmi_query", new ReturnCode(code));
  }

  TestNode apply(Input input) {
    state = Transitions.step(state, input, now);
    return this;
  }

  TestNode after(Duration time) {
    now = now.plus(time);
    return this;
  }

  TestNode scan(List<Chip> chips, String... gaps) {
    return apply(new Input.Scanned(new Inventory(chips, List.of(gaps)), HOST));
  }

  TestNode poll(int chip, Severity alarm, FaultCode... codes) {
    return poll(chip, new Reading.Value<>(alarm), new Reading.Value<>(Set.of(codes)));
  }

  TestNode poll(int chip, Reading<Severity> alarm, Reading<Set<FaultCode>> codes) {
    return apply(new Input.Polled(id(chip), now, alarm, codes));
  }

  TestNode stall(int chip) {
    return poll(chip, new Reading.Stalled<>("dcmi_query"), new Reading.Stalled<>("dcmi_query"));
  }

  TestNode event(int chip, FaultCode code, Severity severity, FaultEvent.Kind kind) {
    return apply(new Input.Signalled(new FaultEvent(id(chip), code, severity, kind)));
  }

  TestNode hold(int... chips) {
    return apply(
        new Input.Listed(
            Optional.of(
                List.of(
                    new ListedPod(new PodName("default", "job"), Map.of("main", tokens(chips)))))));
  }

  TestNode checkpoint(int... chips) {
    return apply(
        new Input.Checkpointed(
            Optional.of(
                List.of(new Holding(new Owner("uid", "main"), tokens(chips), Optional.empty())))));
  }

  TestNode claim(int... chips) {
    return apply(new Input.Claimed(Grant.anonymous(Grant.pair(tokens(chips), ids(chips)))));
  }

  TestNode offer(int... chips) {
    return apply(new Input.Offered(tokens(chips)));
  }

  static Set<Token> tokens(int... values) {
    return IntStream.of(values).mapToObj(Token::of).collect(toSet());
  }

  TestNode inspect(int chip, Integer vnpus, Integer processes, Boolean linkUp) {
    if (vnpus != null) {
      apply(
          new Input.VnpusListed(
              id(chip),
              now,
              IntStream.range(0, vnpus)
                  .mapToObj(
                      slot ->
                          new Vnpu(
                              new VnpuId(100 + 16 * chip + slot),
                              "vir02",
                              OptionalInt.empty(),
                              false))
                  .toList()));
    }
    return apply(
        new Input.Inspected(
            id(chip), now, Optional.ofNullable(processes), Optional.ofNullable(linkUp)));
  }

  NodeSnapshot snapshot() {
    return state.snapshot(now);
  }

  ChipStatus status(int chip) {
    return snapshot().chip(id(chip)).orElseThrow();
  }

  Availability availability(int chip) {
    return status(chip).availability();
  }
}
