package io.npukit.plugin.control;

import io.npukit.command.control.Status;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Vnpu;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.DriverStatus;
import io.npukit.node.FaultLevel;
import io.npukit.node.Hold;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Tenant;
import io.npukit.node.ledger.Token;
import io.npukit.node.reset.ResetStatus;
import io.npukit.node.vnpu.Slice;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells of each chip who holds it and what happens next. Pure.
 *
 * @param listing names the holders that the ledger knows only by their tokens
 * @param claimants the containers that hold devices through ResourceClaims
 * @param hotReset whether the plugin resets chips
 */
record ChipReports(
    NodeSnapshot node, List<ListedPod> listing, Set<Tenant> claimants, boolean hotReset) {
  Status.Chip of(ChipStatus chip) {
    PhysicalId id = chip.id();
    List<String> pods =
        holders(
            grant -> grant.chips().contains(id),
            tokens -> node.occupancy().aliases().chipsOf(tokens).contains(id),
            slice -> slice.chip().equals(id),
            tenant -> tenant.chip().equals(id));
    return new Status.Chip(
        id.value(),
        node.nameOf(id),
        Desk.word(chip.availability()),
        chip.reason(),
        chip.networkHealthy(),
        chip.faults().stream()
            .map(fault -> new Status.Fault(fault.code().toString(), fault.level().vendorName()))
            .toList(),
        chip.holds().stream().sorted().map(Desk::word).toList(),
        node.occupancy().held().contains(id) || !pods.isEmpty(),
        pods,
        chip.vnpus().stream().map(vnpu -> of(id, vnpu)).toList(),
        chip.reset().map(reset -> Desk.word(reset.stage())).orElse("none"),
        next(chip));
  }

  private Status.Vnpu of(PhysicalId chip, Vnpu vnpu) {
    Token token = Token.vnpu(chip, vnpu.id());
    List<String> pods =
        holders(
            grant -> grant.tokens().contains(token),
            tokens -> tokens.contains(token),
            slice -> slice.is(vnpu),
            tenant -> tenant.vnpu().equals(token.vnpu()));
    Ledger ledger = node.occupancy().ledger();
    boolean granted =
        ledger.pairs().containsKey(token)
            || ledger.claims().stream().anyMatch(claim -> claim.held().contains(token));
    return new Status.Vnpu(vnpu.id().value(), vnpu.template(), granted || !pods.isEmpty(), pods);
  }

  private List<String> holders(
      Predicate<Grant> granted,
      Predicate<Set<Token>> listed,
      Predicate<Slice> sliced,
      Predicate<Tenant> claimed) {
    return Stream.of(
            node.occupancy().ledger().where(granted).grants().stream()
                .flatMap(grant -> grant.pod().stream()),
            listing.stream()
                .filter(pod -> pod.tokens().values().stream().anyMatch(listed))
                .map(ListedPod::name),
            node.slices().stream().filter(sliced).map(Slice::pod),
            claimants.stream().filter(claimed).map(Tenant::pod))
        .flatMap(names -> names)
        .map(PodName::toString)
        .distinct()
        .sorted()
        .toList();
  }

  private String next(ChipStatus chip) {
    if (chip.holds().contains(Hold.SEPARATED)) {
      return "it stays out until it is released";
    }
    return chip.reset().map(ChipReports::next).orElseGet(() -> nextWithoutReset(chip));
  }

  private static String next(ResetStatus reset) {
    return reset.stage() == ResetStatus.Stage.RUNNING
        ? "it comes back after the reset, if it is well"
        : reset.text();
  }

  private String nextWithoutReset(ChipStatus chip) {
    if (chip.holds().contains(Hold.RECOVERED)) {
      return "it stays out until the Node's recover label is deleted";
    }
    if (chip.availability() == Availability.AVAILABLE) {
      return chip.holds().contains(Hold.LINK_RECOVERED)
          ? "its link counts as down until the Node's network recover label is deleted"
          : "";
    }
    if (chip.availability() == Availability.UNLISTED) {
      return "Kubernetes is not told of it while that lasts";
    }
    if (node.driver().condition() == DriverStatus.Condition.PAUSED) {
      return "it is judged afresh after `npukit resume`";
    }
    if (chip.availability() == Availability.DRAINING) {
      return "its job goes on, and no other gets it while that lasts";
    }
    boolean curable =
        chip.level() == FaultLevel.RESTART_CHIP
            || chip.level() == FaultLevel.RESTART_CHIP_WHEN_IDLE;
    return curable && !hotReset
        ? "it waits for a reset by hand, because -hotReset is off"
        : "it comes back by itself once that has passed";
  }
}
