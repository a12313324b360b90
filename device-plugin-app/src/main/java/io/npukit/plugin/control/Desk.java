package io.npukit.plugin.control;

import io.npukit.command.control.Answer;
import io.npukit.command.control.Order;
import io.npukit.command.control.Status;
import io.npukit.command.control.Status.Phase;
import io.npukit.command.flags.Version;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.DriverStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Ledger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out an admin's orders, and answers each with the node as it then is. Thread-safe. */
public final class Desk {
  private static final Logger LOG = LoggerFactory.getLogger(Desk.class);

  private final LiveNode node;
  private final Start start;
  private final Supplier<Optional<String>> problem;
  private final Consumer<Restart> restart;
  private boolean restarting;

  /**
   * How this process started.
   *
   * @param paused whether it started paused, and so has never opened the driver
   */
  public record Start(Path hostRoot, boolean paused, boolean inPod) {}

  /**
   * Creates a desk.
   *
   * @param problem why the plugin is not ready
   * @param restart called at most once, and must return at once
   */
  public Desk(
      LiveNode node, Start start, Supplier<Optional<String>> problem, Consumer<Restart> restart) {
    this.node = node;
    this.start = start;
    this.problem = problem;
    this.restart = restart;
  }

  /**
   * Carries out the order. One that names an unknown chip changes nothing.
   *
   * @throws IOException with the words for the admin
   */
  public Answer answer(Order order) throws IOException {
    Optional<List<Status.Pod>> pods = KubeletPods.read(start.hostRoot());
    Set<PhysicalId> chips =
        ChipNames.resolve(order.chips(), node.snapshot(), node.admin().separated());
    switch (order.verb()) {
      case STATUS -> {}
      case SEPARATE -> forEach(chips, "separates", node.admin()::separate);
      case RELEASE -> forEach(chips, "releases", node.admin()::release);
      case PAUSE -> setPaused(true);
      case RESUME -> setPaused(false);
    }
    NodeSnapshot now = node.snapshot();
    Status status = status(now, pods);
    return new Answer(
        status,
        chips.stream().map(PhysicalId::value).toList(),
        now.machine().map(it -> Rings.draw(it, status.chips(), order.unicode())).orElse(""));
  }

  private interface ChipOrder {
    void give(PhysicalId chip) throws IOException;
  }

  private static void forEach(Set<PhysicalId> chips, String verb, ChipOrder order)
      throws IOException {
    Optional<IOException> unsaved = Optional.empty();
    for (PhysicalId chip : chips) {
      LOG.info("An admin {} chip {}.", verb, chip.value());
      try {
        order.give(chip);
      } catch (IOException e) {
        unsaved = Optional.of(e);
      }
    }
    if (unsaved.isPresent()) {
      throw new IOException(
          "The order holds, but a restart would lose it. " + unsaved.get().getMessage(),
          unsaved.get());
    }
  }

  private synchronized void setPaused(boolean paused) throws IOException {
    node.admin().setPaused(paused);
    if (paused != start.paused() && !restarting) {
      LOG.info("An admin {} the plugin.", paused ? "pauses" : "resumes");
      restarting = true;
      restart.accept(Restart.toBecome(paused, start.inPod()));
    }
  }

  private Status status(NodeSnapshot now, Optional<List<Status.Pod>> pods) {
    DriverStatus driver = now.driver();
    ChipReports reports =
        new ChipReports(
            now,
            node.listedPods(),
            node.claims().tenants(),
            node.settings().has(NodeSettings.Option.HOT_RESET));
    return new Status(
        new Status.Plugin(
            Version.text(),
            ProcessHandle.current().pid(),
            Phase.of(start.paused(), driver.condition() == DriverStatus.Condition.PAUSED),
            start.inPod(),
            problem.get().orElse("")),
        new Status.Driver(word(driver.condition()), driver.detail(), now.gaps()),
        now.product().map(product -> product.name()).orElse(""),
        now.machine().stream()
            .flatMap(machine -> machine.groups().stream())
            .map(group -> group.toList())
            .toList(),
        now.chips().stream().map(reports::of).toList(),
        node.admin().separated().stream().map(PhysicalId::value).toList(),
        // Nothing checks a paused process's ledger, so its pods may be long gone.
        KubeletPods.withLedger(
            pods.orElse(List.of()), start.paused() ? Ledger.EMPTY : now.occupancy().ledger()),
        pods.isPresent(),
        node.admin().policyProblems());
  }

  /** Returns a constant as scripts see it, such as {@code given-up}. */
  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
