package io.npukit.cli.plan;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** A plan, for people. Pure. */
final class PlanText {
  private final List<String> lines = new ArrayList<>();

  private PlanText() {}

  static List<String> of(Plan plan) {
    PlanText text = new PlanText();
    if (plan.cluster() != Plan.Change.UNCHANGED) {
      text.lines.addAll(List.of("NPUCluster: " + word(plan.cluster()), ""));
    }
    plan.pools().forEach(pool -> text.pool(pool, nodesOf(plan, pool.name())));
    if (!nodesOf(plan, "").isEmpty()) {
      text.lines.add("Without a pool");
      nodesOf(plan, "").forEach(text::node);
      text.lines.add("");
    }
    text.section("DaemonSets", plan.workloads().stream().map(PlanText::workload).toList());
    text.section("Images", plan.images());
    text.section("Images that are not known yet", plan.imageGaps());
    text.summary(plan);
    return text.lines;
  }

  private void pool(Plan.Pool pool, List<Plan.Node> nodes) {
    String size =
        ", %s, %d out at a time".formatted(count(pool.nodes(), "node"), pool.maxUnavailable());
    lines.add(
        "Pool %s: %s%s"
            .formatted(
                pool.name(),
                word(pool.change()),
                pool.change() == Plan.Change.DELETED ? "" : size));
    pool.blockers().forEach(blocker -> lines.add("  " + blocked(blocker)));
    nodes.stream().filter(PlanText::isAffected).forEach(this::node);
    long rest = nodes.stream().filter(node -> !isAffected(node)).count();
    if (rest > 0) {
      lines.add("  No change on " + count(rest, "node") + ".");
    }
    lines.add("");
  }

  private void node(Plan.Node node) {
    String when =
        node.underWay() ? " (under way)" : node.turn() > 0 ? " (turn " + node.turn() + ")" : "";
    lines.add("  " + node.name() + when + ": " + work(node));
    Plan.Transition pool = node.pool();
    if (pool.changes()) {
      String verb = pool.to().isEmpty() ? "Leaves" : "Moves from";
      lines.add(
          "    " + (pool.from().isEmpty() ? "Joins the pool" : verb + " pool " + pool.from()));
    }
    detail("Pulls", node.images());
    detail("Waits for", node.waitsFor());
    detail("Evicts", node.evicts());
    detail("Stops or restarts", node.restarts());
    if (node.reboot() != Plan.Reboot.NONE) {
      lines.add(
          "    Reboots%s, %s"
              .formatted(
                  node.reboot() == Plan.Reboot.POSSIBLE ? " if the installer asks for it" : "",
                  node.needsApproval() ? "once you approve" : "without a further approval"));
    }
    node.blockers().forEach(blocker -> lines.add("    " + blocked(blocker)));
  }

  private static String work(Plan.Node node) {
    String firmware = node.firmware().changes() ? ", firmware " + arrow(node.firmware()) : "";
    return switch (node.work()) {
      case NONE -> "no change of driver";
      case UPGRADE -> "driver " + arrow(node.driver()) + firmware;
      case REINSTALL -> "reinstall, driver " + arrow(node.driver()) + firmware;
      case RECOVERY -> "recovery of its chips";
    };
  }

  private void summary(Plan plan) {
    lines.add(
        "Nodes: %d taken out, %d blocked. Pods: %d waited for, %d evicted. Reboots: %d expected, %d possible, %d to approve."
            .formatted(
                nodes(plan, node -> node.turn() > 0 || node.underWay()),
                nodes(plan, node -> !node.blockers().isEmpty() && !node.pool().to().isEmpty()),
                plan.nodes().stream().mapToInt(node -> node.waitsFor().size()).sum(),
                plan.nodes().stream().mapToInt(node -> node.evicts().size()).sum(),
                nodes(plan, node -> node.reboot() == Plan.Reboot.EXPECTED),
                nodes(plan, node -> node.reboot() == Plan.Reboot.POSSIBLE),
                nodes(plan, Plan.Node::needsApproval)));
    if (!plan.nextWindow().isEmpty()) {
      lines.add("No node is taken out before the next window opens, at " + plan.nextWindow() + ".");
    }
  }

  private void section(String title, List<String> entries) {
    if (!entries.isEmpty()) {
      lines.add(title);
      entries.forEach(entry -> lines.add("  " + entry));
      lines.add("");
    }
  }

  private void detail(String verb, List<String> objects) {
    if (!objects.isEmpty()) {
      lines.add("    " + verb + " " + String.join(", ", objects));
    }
  }

  private static boolean isAffected(Plan.Node node) {
    return node.work() != Plan.Work.NONE
        || node.underWay()
        || node.pool().changes()
        || !node.images().isEmpty()
        || !node.restarts().isEmpty()
        || !node.blockers().isEmpty();
  }

  private static List<Plan.Node> nodesOf(Plan plan, String pool) {
    return plan.nodes().stream().filter(node -> node.pool().to().equals(pool)).toList();
  }

  private static long nodes(Plan plan, Predicate<Plan.Node> wanted) {
    return plan.nodes().stream().filter(wanted).count();
  }

  private static String workload(Plan.Workload workload) {
    boolean restarts = workload.change() == Plan.Change.CHANGED;
    return workload.name()
        + ": "
        + word(workload.change())
        + (restarts ? ", so its pods restart" : "");
  }

  private static String blocked(Blocker blocker) {
    return "Blocked (%s): %s".formatted(blocker.reason(), blocker.message());
  }

  private static String arrow(Plan.Transition transition) {
    return (transition.from().isEmpty() ? "none" : transition.from()) + " -> " + transition.to();
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static String word(Plan.Change change) {
    return change.name().toLowerCase(Locale.ROOT);
  }
}
