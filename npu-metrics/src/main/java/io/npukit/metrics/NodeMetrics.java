package io.npukit.metrics;

import io.npukit.node.ChipStatus;
import io.npukit.node.DriverStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Tenant;
import io.npukit.node.reset.ResetStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Samples a node's chips in the background, and gives the latest values under the vendor's names,
 * with npukit's own beside them. It only reads. Thread-safe.
 */
public final class NodeMetrics implements AutoCloseable {
  private final LiveNode node;
  private final MetricsSettings settings;
  private final Supplier<Set<Tenant>> tenants;
  private final Supplier<Optional<ApiStatus>> api;
  private final ReadingErrors errors = new ReadingErrors();
  private final Sampler sampler;

  /** No metric may appear in two, and a container's memory is either group's. */
  private final List<Section> sections =
      List.of(
          new Section(Group.NPU),
          new Section(Group.UTILIZATION),
          new Section(Group.DDR, Group.HBM),
          new Section(Group.VNPU),
          new Section(Group.HCCS),
          new Section(Group.PCIE),
          new Section(Group.SIO),
          new Section(Group.NETWORK),
          new Section(Group.ROCE),
          new Section(Group.OPTICAL));

  private NodeMetrics(
      LiveNode node,
      MetricsSettings settings,
      Supplier<Set<Tenant>> tenants,
      Supplier<Optional<ApiStatus>> api) {
    this.node = node;
    this.settings = settings;
    this.tenants = tenants;
    this.api = api;
    this.sampler = new Sampler(node, settings, errors);
  }

  /**
   * Starts sampling, and returns at once. Both suppliers are asked in each scrape, and must not
   * block.
   *
   * @param tenants who is on the chips, such as {@link LiveNode#tenants}
   * @param api empty while the program does without the API server
   */
  public static NodeMetrics start(
      LiveNode node,
      MetricsSettings settings,
      Supplier<Set<Tenant>> tenants,
      Supplier<Optional<ApiStatus>> api) {
    NodeMetrics metrics = new NodeMetrics(node, settings, tenants, api);
    metrics.sampler.start();
    return metrics;
  }

  /** Returns the page of a program that is paused, and so follows no node. */
  public static Page whilePaused(String version) {
    Families families = new Families();
    new StateMetrics(families).program(version, DriverStatus.Condition.PAUSED);
    return new Page(List.of(new Part(families.toText())));
  }

  /** Returns the latest values. It waits for no driver, tool or kubelet. */
  public synchronized Page scrape() {
    NodeSnapshot now = node.snapshot();
    Set<Tenant> everyone = tenants.get();
    Map<ChipStatus, ChipLabels> readable = new LinkedHashMap<>();
    for (ChipStatus chip : now.chips()) {
      if (node.telemetry().isReadable(chip.id())) {
        readable.put(chip, ChipLabels.of(chip, sampler.identity(chip.id()), everyone));
      }
    }
    List<Part> parts = new ArrayList<>();
    for (Section section : sections) {
      List<Section.Row> rows = new ArrayList<>();
      for (Group group : section.groups()) {
        readable.forEach(
            (chip, labels) -> rows.add(new Section.Row(labels, sampler.points(chip.id(), group))));
      }
      parts.add(section.text(rows));
    }
    Families families = new Families();
    addMachine(new MachineMetrics(families), now, readable.keySet());
    addOwn(families, now);
    parts.add(new Part(families.toText()));
    return new Page(parts);
  }

  private void addMachine(MachineMetrics machine, NodeSnapshot now, Set<ChipStatus> readable) {
    machine.versions(
        sampler.schedule(),
        settings.version(),
        now.chips().stream()
            .flatMap(chip -> sampler.identity(chip.id()).driverVersion().stream())
            .findFirst());
    boolean counted =
        !now.chips().isEmpty() || now.driver().condition() == DriverStatus.Condition.NO_NPUS;
    if (counted && sampler.schedule().isOn(Group.NPU)) {
      machine.counts(
          now.chips().stream().filter(it -> readable.contains(it) || isUnderReset(it)).toList(),
          chip -> readable.contains(chip) ? sampler.points(chip.id(), Group.NPU) : List.of());
    }
  }

  private static boolean isUnderReset(ChipStatus chip) {
    return chip.reset().filter(it -> it.stage() == ResetStatus.Stage.RUNNING).isPresent();
  }

  private void addOwn(Families families, NodeSnapshot now) {
    StateMetrics state = new StateMetrics(families);
    WorkMetrics work = new WorkMetrics(families);
    state.program(settings.version(), now.driver().condition());
    now.chips().forEach(state::faults);
    api.get().ifPresent(state::api);
    work.driverCalls(node.telemetry().calls());
    work.readingErrors(errors.counts());
    if (settings.ownsNode()) {
      state.availability(now);
      work.tally(node.tally());
    }
  }

  /** Stops sampling, and ends any {@code hccn_tool} that runs. The node stays open. */
  @Override
  public void close() {
    sampler.close();
  }
}
