package io.npukit.operator.agent;

import io.npukit.command.flags.Invocation;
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
    Invocation invocation =
        Invocation.parse(
            "npu-operator discover",
            "Counts the NPUs on the PCI bus.",
            List.of(SharedFlags.HOST_ROOT, SharedFlags.OUTPUT),
            args);
    Path root = SharedFlags.hostRoot(invocation.values());
    Optional<Path> output = invocation.values().givenPath(SharedFlags.OUTPUT);
    invocation.refuseProblems();
    try {
      SharedFlags.answer(new Discovered(PciBus.scan(new HostTree(root)).chips()), output);
    } catch (IOException e) {
      invocation.fail(e);
    }
  }
}
