package io.npukit.cli.place;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import java.util.Optional;

/** One request on one node. */
record Question(Node node, Request request) {
  /** Checks the three parts against each other. Without {@code free}, every chip is free. */
  static Question of(String machineName, Optional<ChipSet> free, int count)
      throws BadQuestionException {
    try {
      Machine machine = Machine.named(machineName.strip());
      return new Question(Node.of(machine, free.orElse(machine.chips())), Request.of(count));
    } catch (IllegalArgumentException e) {
      throw new BadQuestionException(String.valueOf(e.getMessage()), e);
    }
  }

  Placement ask(Policy policy) {
    return policy.place(node, request);
  }
}
