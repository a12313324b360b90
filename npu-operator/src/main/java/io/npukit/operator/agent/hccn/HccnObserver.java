package io.npukit.operator.agent.hccn;

import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Finding;
import io.npukit.operator.api.HostReport.HccnReport;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.host.Child;
import io.npukit.operator.host.Host;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks the host's {@code hccn_tool}, and only ever with {@code -g}. Not thread-safe. */
public final class HccnObserver {
  private static final Pattern CHIP_NODE = Pattern.compile("davinci(0|[1-9][0-9]{0,2})");
  private static final Set<String> WITHOUT_NETWORK = Set.of("310", "310p");
  private static final String OCTET = "(?:25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])";
  private static final Pattern IPV4 = line("ipaddr", OCTET + "(?:\\." + OCTET + "){3}");
  private static final Pattern IPV6 = line("ipv6_address", "[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}");
  private static final Pattern LINK = line("link status", "UP|DOWN");
  private static final Pattern HEALTH = line("net health status", "[a-z][a-z ]{0,38}[a-z]");

  private final Host host;
  private final Duration deadline;

  /** A tool that sleeps in the kernel outlasts its killing, and must not get company. */
  private Optional<Child> latest = Optional.empty();

  /** Gives each call of the tool 10 seconds. */
  public HccnObserver(Host host) {
    this(host, Duration.ofSeconds(10));
  }

  HccnObserver(Host host, Duration deadline) {
    this.host = host;
    this.deadline = deadline;
  }

  /**
   * Reports on each chip that has a device node. The tool holds the driver, so no install may run.
   *
   * @param driverRoot the driver's tree on the host; empty if there is no driver
   */
  public HccnReport observe(boolean wanted, Machine machine, Optional<String> driverRoot) {
    if (!wanted) {
      return without(Finding.OFF, "", "");
    } else if (WITHOUT_NETWORK.contains(machine.chip())) {
      return without(
          Finding.NOT_APPLICABLE,
          "NoNetwork",
          "The chip " + machine.chip() + " has no network of its own.");
    } else if (driverRoot.isEmpty()) {
      return without(Finding.NOT_READY, "NoDriver", "The node has no driver to ask.");
    }
    try {
      String root = driverRoot.get();
      if (!host.has(tool(root))) {
        return without(
            Finding.NOT_READY,
            "ToolMissing",
            "The host has no program " + tool(root) + ". Install the whole driver.");
      }
      List<Integer> chips = chips();
      if (chips.isEmpty() || chips.size() < machine.chips()) {
        return without(
            Finding.NOT_READY,
            "ChipsMissing",
            "Not every chip has its /dev/davinciN. Check that the driver is loaded.");
      }
      List<HostReport.Link> links = new ArrayList<>();
      for (int chip : chips) {
        links.add(link(root, chip));
      }
      return judge(links);
    } catch (IOException e) {
      return without(
          Finding.NOT_READY, "ProbeFailed", e.getMessage() + " Run hccn_tool on the node.");
    }
  }

  /** A wrong {@code netdetect} target fails the health of a working link, so that only informs. */
  private static HccnReport judge(List<HostReport.Link> links) {
    List<Integer> bare = ids(links, link -> link.address().isEmpty());
    List<Integer> down = ids(links, link -> !link.up());
    List<Integer> unwell = ids(links, link -> !link.health().equalsIgnoreCase("Success"));
    if (!bare.isEmpty()) {
      return new HccnReport(
          Finding.NOT_READY,
          "NoAddress",
          "Chips " + bare + " have no address. Set them with hccn_tool; the operator does not.",
          links);
    } else if (!down.isEmpty()) {
      return new HccnReport(
          Finding.NOT_READY,
          "LinkDown",
          "The links of chips " + down + " are down. Check the cables and the switch.",
          links);
    }
    String note =
        unwell.isEmpty() ? "" : " Chips " + unwell + " do not reach their netdetect address.";
    return new HccnReport(
        Finding.READY, "LinksUp", "Every chip has an address and a link." + note, links);
  }

  private List<Integer> chips() throws IOException {
    return host.files().list("/dev").stream()
        .map(CHIP_NODE::matcher)
        .filter(Matcher::matches)
        .map(node -> Integer.valueOf(node.group(1)))
        .sorted()
        .toList();
  }

  private HostReport.Link link(String root, int chip) throws IOException {
    Ran ipv4 = run(root, chip, "-ip");
    Optional<String> address = address(IPV4, ipv4);
    if (address.isEmpty()) {
      // Older tools do not know this query, and fail.
      address = address(IPV6, run(root, chip, "-ip", "-inet6"));
    }
    if (address.isEmpty()) {
      requireSuccess(ipv4, chip, "-ip");
    }
    boolean up = answer(root, chip, "-link", LINK).equalsIgnoreCase("UP");
    return new HostReport.Link(
        chip, address.orElse(""), up, answer(root, chip, "-net_health", HEALTH));
  }

  private static Optional<String> address(Pattern form, Ran ran) {
    return value(form, ran).filter(address -> ran.succeeded() && !address.matches("[0.:]+"));
  }

  private String answer(String root, int chip, String query, Pattern form) throws IOException {
    return value(form, requireSuccess(run(root, chip, query), chip, query))
        .orElseThrow(
            () ->
                new IOException(
                    "hccn_tool -i %d %s -g gave no answer that can be read."
                        .formatted(chip, query)));
  }

  private static Ran requireSuccess(Ran ran, int chip, String query) throws IOException {
    if (!ran.succeeded()) {
      // What it said is left out: a time or a process ID in it would change the report each time.
      throw new IOException(
          "hccn_tool -i %d %s -g ended with status %d.".formatted(chip, query, ran.status()));
    }
    return ran;
  }

  private Ran run(String root, int chip, String... query) throws IOException {
    if (latest.filter(Child::isAlive).isPresent()) {
      throw new IOException("An earlier hccn_tool has not ended.");
    }
    List<String> command = new ArrayList<>(List.of(tool(root), "-i", Integer.toString(chip)));
    command.addAll(List.of(query));
    command.add("-g");
    String libraries = "%1$s:%1$s/driver:%1$s/common".formatted(host.argument(root + "/lib64"));
    Child child =
        Child.start("hccn_tool", host.builder(command, Map.of("LD_LIBRARY_PATH", libraries)));
    latest = Optional.of(child);
    return child.await(deadline);
  }

  /** Two answers are none. */
  private static Optional<String> value(Pattern form, Ran ran) {
    List<String> values =
        form.matcher(ran.output()).results().map(match -> match.group(1)).distinct().toList();
    return values.size() == 1 ? Optional.of(values.get(0)) : Optional.empty();
  }

  private static Pattern line(String key, String value) {
    return Pattern.compile("(?im)^[ \\t]*" + key + "[ \\t]*:[ \\t]*(" + value + ")[ \\t]*$");
  }

  private static List<Integer> ids(List<HostReport.Link> links, Predicate<HostReport.Link> test) {
    return links.stream().filter(test).map(HostReport.Link::physicalId).toList();
  }

  private static String tool(String root) {
    return root + "/tools/hccn_tool";
  }

  private static HccnReport without(Finding state, String reason, String message) {
    return new HccnReport(state, reason, message, List.of());
  }
}
