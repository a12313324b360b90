package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import java.util.Optional;
import java.util.Set;

/** What is true of one pod in the simulation. It asks for one chip, or for a vNPU of one. */
final class ModelPod {
  /** The steps of its life, in order. */
  enum Phase {
    BOUND,
    /** It holds its chip in an init container, which pod resources do not show. */
    INITIALISING,
    RUNNING,
    /** It holds nothing, though the kubelet still lists it. */
    ENDED
  }

  final Owner owner;
  final PodName name;
  final ModelChip chip;
  final Optional<String> template;

  Phase phase = Phase.BOUND;
  Set<Token> tokens = Set.of();
  Optional<VnpuId> vnpu = Optional.empty();

  /** What its annotation names. Until it is served, that may be a copy of another pod's. */
  Set<VnpuId> annotated = Set.of();

  /** The plugin before ours served it. */
  boolean inherited;

  /** It has a process on the device. Many pods are slow to open theirs. */
  boolean opened;

  /** The running plugin has read a checkpoint that has it. */
  boolean reported;

  ModelPod(String uid, PodName name, ModelChip chip, Optional<String> template) {
    this.owner = new Owner(uid, "main");
    this.name = name;
    this.chip = chip;
    this.template = template;
  }

  boolean holds() {
    return phase == Phase.INITIALISING || phase == Phase.RUNNING;
  }

  PodFacts facts() {
    PodFacts.Stage stage =
        switch (phase) {
          case BOUND, INITIALISING -> PodFacts.Stage.WAITING;
          case RUNNING -> PodFacts.Stage.STARTED;
          case ENDED -> PodFacts.Stage.ENDED;
        };
    Set<PhysicalId> named = Set.of(chip.id);
    return new PodFacts(
        owner.podUid(), name, stage, 1, named, tokens.isEmpty() ? Set.of() : named, annotated);
  }

  @Override
  public String toString() {
    return "pod " + owner.podUid();
  }
}
