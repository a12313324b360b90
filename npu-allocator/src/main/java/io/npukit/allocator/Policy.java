package io.npukit.allocator;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Chooses nodes and chips. Immutable and thread-safe; no method reserves anything.
 *
 * <p>Every policy, a caller's own too, gives a legal, free set of exactly the requested size
 * whenever there is one. So all policies refuse the same requests, and differ only in what they
 * choose. Chips that the request must {@linkplain Request#including include} count as free.
 *
 * <pre>{@code
 * Request request = Request.of(4);
 * Optional<Node> best = Policy.compact().best(nodes, request);
 * Optional<Placement> placement = best.map(node -> Policy.compact().place(node, request));
 * }</pre>
 *
 * <p>A policy knows wiring, not models or memory: give it only the nodes that the job can run on.
 */
public final class Policy {
  /** The score of a node that refuses; below every {@code int}. */
  static final long REFUSED = Long.MIN_VALUE;

  private static final Policy COMPACT = new Policy("compact", CompactPolicy.INSTANCE, null);
  private static final Policy VENDOR = new Policy("vendor", VendorPolicy.INSTANCE, null);

  private final String name;
  final RulePolicy builtIn;
  final @Nullable Preference preference;

  private Policy(String name, RulePolicy builtIn, @Nullable Preference preference) {
    this.name = name;
    this.builtIn = builtIn;
    this.preference = preference;
  }

  /**
   * Returns the policy to use by default. It keeps large slots whole: idle nodes, rings, modules,
   * cards and Box16 pairs. Where that leaves a choice it fits tightly, spends damaged nodes and
   * groups first, then chips with an unhealthy network port, and then stays within few NUMA nodes.
   */
  public static Policy compact() {
    return COMPACT;
  }

  /**
   * Returns the policy that chooses chips and scores nodes as release 7.3 of the vendor's Volcano
   * plugin does. Where that leaves a tie, it takes the earliest node, group and IDs.
   */
  public static Policy vendor() {
    return VENDOR;
  }

  /**
   * Returns a caller's own policy, which is as thread-safe as the preference.
   *
   * @param name names the policy in explanations and errors
   */
  public static Policy of(String name, Preference preference) {
    return new Policy(
        Objects.requireNonNull(name, "name"),
        CompactPolicy.INSTANCE,
        Objects.requireNonNull(preference, "preference"));
  }

  /** Returns the chips that a pod would get on this node, or a refusal. */
  public Placement place(Node node, Request request) {
    Search search = Search.of(node, request);
    long set = search == null ? Masks.NONE : choose(search);
    return search == null || set == Masks.NONE
        ? new Placement.Refused(node, request)
        : new Placement.Placed(this, search, set);
  }

  /**
   * Returns how well the request suits the node: the higher, the better. It is empty exactly if
   * {@link #place} would refuse.
   *
   * <p>Scores compare only within one policy and request. Those of {@link #vendor} are the vendor's
   * own, before its weight of 100. Of those of {@link #compact} only the order has a meaning, so a
   * scheduler with a fixed range should spread the distinct scores over it.
   */
  public OptionalInt score(Node node, Request request) {
    long score = rate(node, request);
    return score == REFUSED ? OptionalInt.empty() : OptionalInt.of((int) score);
  }

  /**
   * Returns the nodes that can take the request, by falling {@link #score}, as an unmodifiable
   * list. Nodes with equal scores stay in the given order. Takes linear time.
   */
  public List<Node> rank(Collection<Node> nodes, Request request) {
    return Ranking.rank(this, nodes, request);
  }

  /** Returns the node that {@link #rank} would put first, without sorting the others. */
  public Optional<Node> best(Collection<Node> nodes, Request request) {
    Node best = null;
    long bestScore = REFUSED;
    for (Node node : nodes) {
      long score = rate(node, request);
      if (score > bestScore) {
        best = node;
        bestScore = score;
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * Places every pod of the gang, or none. It is refused only if no assignment exists. Each pod in
   * turn goes to the best node that is left; {@link Gang} gives the rules. For blocks the super pod
   * is chosen first, by its room.
   *
   * @throws IllegalArgumentException if two nodes have the same name, other than the empty one
   */
  public GangPlacement placeGang(List<Node> nodes, Gang gang) {
    return GangPlanner.place(this, List.copyOf(nodes), gang);
  }

  /** Returns a checked, legal set, or {@link Masks#NONE}. */
  long choose(Search search) {
    long set = builtIn.choose(search);
    if (preference == null || set == Masks.NONE) {
      return set;
    }
    ChipSet chosen = preference.choose(search.node(), search.request(), LegalSets.of(search, set));
    if (chosen == null
        || !search.node().machine().chips().containsAll(chosen)
        || !search.accepts(search.wiring().numbering.mask(chosen))) {
      throw new IllegalStateException(
          "The policy %s chose %s for %s on %s. Return one of the legal sets that it is offered."
              .formatted(name, chosen, search.request(), search.node()));
    }
    return search.wiring().numbering.mask(chosen);
  }

  /** Returns the score, or {@link #REFUSED}. */
  long rate(Node node, Request request) {
    Search search = Search.of(node, request);
    Rule rule = search == null ? null : search.rule();
    int spare = search == null || rule == null ? Rule.NO_FIT : rule.spare(search);
    if (search == null || rule == null || spare < 0) {
      return REFUSED;
    }
    return preference == null
        ? builtIn.score(search, rule, spare)
        : preference.score(node, request);
  }

  /** Returns the policy's name, such as {@code compact}. */
  @Override
  public String toString() {
    return name;
  }
}
