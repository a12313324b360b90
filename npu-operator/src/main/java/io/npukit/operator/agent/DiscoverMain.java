package io.npukit.operator.agent;

import io.npukit.operator.agent.facts.PciBus;
import io.npukit.operator.api.Discovered;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The {@code npu-operator discover} command. */
public final class DiscoverMain {
  private DiscoverMain() {}

  /** Writes one {@link Discovered}. */
  public static void main(String[] args) {
    CommandLine line =
        CommandLine.parse(
            "discover",
            "Counts the NPUs on the PCI bus.",
            List.of(CommandLine.HOST_ROOT, CommandLine.OUTPUT),
            args);
    Path root = line.hostRoot();
    Optional<Path> output = line.values().givenPath(CommandLine.OUTPUT);
    line.refuseProblems();
    try {
      CommandLine.answer(new Discovered(PciBus.scan(new HostTree(root)).chips()), output);
    } catch (IOException e) {
      line.fail(e);
    }
  }
}
