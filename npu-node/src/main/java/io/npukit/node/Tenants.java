package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Tenant;
import io.npukit.node.ledger.Token;
import io.npukit.node.vnpu.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Names the containers on each chip: the kubelet tells who, and the ledger which chip. Pure.
 *
 * @param scheduled whether a scheduler chooses the chips, so that a token's name tells nothing
 */
record Tenants(Occupancy occupancy, List<Slice> slices, boolean scheduled) {
  Set<Tenant> of(List<ListedPod> listing) {
    Set<Tenant> tenants = new HashSet<>();
    Set<PodName> listed = new HashSet<>();
    Map<Token, List<Grant>> byToken = new HashMap<>();
    for (Grant grant : occupancy.ledger().grants()) {
      grant
          .tokens()
          .forEach(it -> byToken.computeIfAbsent(it, none -> new ArrayList<>()).add(grant));
    }
    for (ListedPod pod : listing) {
      pod.tokens()
          .forEach(
              (container, tokens) -> {
                listed.add(pod.name());
                tokens.forEach(
                    token ->
                        chipOf(pod.name(), container, token, byToken.getOrDefault(token, List.of()))
                            .ifPresent(
                                chip -> tenants.add(tenant(pod.name(), container, token, chip))));
              });
    }
    tenants.addAll(unlisted(listed));
    return Set.copyOf(tenants);
  }

  /** For a kubelet that has just restarted, or has no pod resources. */
  private Set<Tenant> unlisted(Set<PodName> listed) {
    record Place(PodName pod, Token token) {}
    // A later grant wins, since a container inherits the tokens of an init container.
    Map<Place, Tenant> latest = new HashMap<>();
    for (Grant grant : occupancy.ledger().grants()) {
      if (grant.owner().isPresent() && grant.pod().filter(it -> !listed.contains(it)).isPresent()) {
        PodName pod = grant.pod().get();
        String container = grant.owner().get().container();
        grant
            .pairs()
            .forEach(
                (token, chip) ->
                    latest.put(new Place(pod, token), tenant(pod, container, token, chip)));
      }
    }
    return Set.copyOf(latest.values());
  }

  /** A kubelet that has lost its checkpoint can give two pods one token, for different chips. */
  private Optional<PhysicalId> chipOf(
      PodName pod, String container, Token token, List<Grant> grants) {
    Ledger possible = new Ledger(grants).where(it -> it.pod().map(pod::equals).orElse(true));
    Ledger own =
        possible.where(
            grant ->
                grant.pod().isPresent()
                    && grant.owner().filter(it -> it.container().equals(container)).isPresent());
    return Optional.ofNullable(own.pairs().get(token))
        .or(() -> Optional.ofNullable(possible.pairs().get(token)))
        .or(() -> withoutGrant(token));
  }

  /** The listing outlasts a pod's grant, after which a scheduled token stands for another chip. */
  private Optional<PhysicalId> withoutGrant(Token token) {
    return scheduled && !token.isPart()
        ? Optional.empty()
        : occupancy.aliases().chipsOf(List.of(token)).stream().findFirst();
  }

  private Tenant tenant(PodName pod, String container, Token token, PhysicalId chip) {
    Optional<VnpuId> vnpu =
        token.kind() == Token.Kind.VNPU
            ? token.vnpu()
            : slices.stream()
                .filter(slice -> slice.pod().equals(pod) && slice.chip().equals(chip))
                .map(Slice::id)
                .findFirst();
    return new Tenant(pod, container, chip, vnpu);
  }
}
