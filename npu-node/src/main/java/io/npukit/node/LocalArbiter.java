package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Aliases;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Standalone mode: our allocator advises, and the kubelet's tokens decide. It makes no alias, but
 * honours those that pods have from a time in Volcano mode.
 */
public final class LocalArbiter implements Arbiter {
  private static final Logger LOG = LoggerFactory.getLogger(LocalArbiter.class);

  private final LiveNode node;
  private final Placer placer;

  private record Plan(List<PhysicalId> chips, Grant grant, Optional<String> warning) {}

  /** Creates an arbiter for the node. */
  public LocalArbiter(LiveNode node, Placer placer) {
    this.node = node;
    this.placer = placer;
  }

  @Override
  public List<Token> prefer(Kubelet kubelet, Set<Token> offered, Set<Token> mustInclude, int size)
      throws RefusalException {
    NodeSnapshot now = node.recordOffered(offered);
    Aliases aliases = now.occupancy().aliases();
    Choice choice =
        placer.choose(now, List.of(aliases.chipsOf(offered)), aliases.chipsOf(mustInclude), size);
    if (choice instanceof Choice.Impossible impossible) {
      // No advice. The kubelet picks, and Allocate names the chip that it cannot give.
      LOG.warn("Cannot suggest chips: {}.", impossible.reason());
    } else if (choice instanceof Choice.Illegal illegal) {
      LOG.warn("No legal set of chips is free ({}); suggesting the closest.", illegal.reason());
    }
    Map<PhysicalId, Token> tokens = new HashMap<>();
    offered.forEach(token -> tokens.put(aliases.chipOf(token), token));
    mustInclude.forEach(token -> tokens.put(aliases.chipOf(token), token));
    return choice.chips().stream().map(chip -> tokens.getOrDefault(chip, new Token(chip))).toList();
  }

  @Override
  public Allocation allocate(Kubelet kubelet, List<Token> tokens) throws RefusalException {
    Plan plan = plan(node.snapshot(), tokens);
    node.grant(plan.grant());
    if (plan.warning().isPresent()) {
      LOG.warn("{}", plan.warning().get());
      node.tally().add(Tally.Event.ILLEGAL_GRANTED);
    }
    return Allocation.of(plan.chips());
  }

  @Override
  public void rehearse(Token token) throws RefusalException {
    NodeSnapshot now = node.snapshot();
    placer.choose(now, List.of(now.occupancy().aliases().chipsOf(Set.of(token))), Set.of(), 1);
    plan(now, List.of(token));
  }

  private Plan plan(NodeSnapshot now, List<Token> tokens) throws RefusalException {
    Aliases aliases = now.occupancy().aliases();
    List<PhysicalId> chips = tokens.stream().map(aliases::chipOf).toList();
    Optional<String> warning = placer.check(now, chips);
    Map<Token, PhysicalId> pairs = new HashMap<>();
    tokens.forEach(token -> pairs.put(token, aliases.chipOf(token)));
    for (Grant other : now.occupancy().ledger().grants()) {
      for (Map.Entry<Token, PhysicalId> held : other.pairs().entrySet()) {
        if (chips.contains(held.getValue()) && !held.getValue().equals(pairs.get(held.getKey()))) {
          throw new RefusalException(
              now.nameOf(held.getValue())
                  + " is in use under another ID, from a time with other flags. Create the pod again"
                  + " when that pod has ended.");
        }
      }
    }
    return new Plan(chips, Grant.anonymous(pairs), warning);
  }
}
