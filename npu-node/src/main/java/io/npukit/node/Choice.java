package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.util.List;

/** The outcome of choosing chips for a container. */
public sealed interface Choice {
  /** Returns the chosen chips; none if the choice is impossible. */
  List<PhysicalId> chips();

  /** Chips that can work together, exactly as many as were asked for. */
  record Legal(List<PhysicalId> chips) implements Choice {}

  /** No legal set is free. These are as many as were asked for, and the closest to one. */
  record Illegal(List<PhysicalId> chips, String reason) implements Choice {}

  /** Too few chips are fit for new work. */
  record Impossible(String reason) implements Choice {
    @Override
    public List<PhysicalId> chips() {
      return List.of();
    }
  }
}
