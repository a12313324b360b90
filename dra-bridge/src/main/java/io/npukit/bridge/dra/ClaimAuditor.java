package io.npukit.bridge.dra;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeException;
import io.npukit.node.ChipStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.Token;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Mends the ledger where a record was lost, by asking the API server. A sound ledger costs no
 * request. Not thread-safe.
 */
final class ClaimAuditor {
  /** The time between two rounds, and so the least for which a claim is seen to be over. */
  static final Duration PERIOD = Duration.ofMinutes(1);

  private static final Logger LOG = LoggerFactory.getLogger(ClaimAuditor.class);

  private final LiveNode node;
  private final Api api;
  private final String pool;
  private Set<Claim> seenOver = Set.of();

  ClaimAuditor(LiveNode node, Api api, String pool) {
    this.node = node;
    this.api = api;
    this.pool = pool;
  }

  /** Pod resources, from which a lost ledger may have been rebuilt, do not tell of admin access. */
  void completeClaims() throws KubeException {
    for (Claim claim : node.claims().all()) {
      Optional<JsonObject> object =
          claim.uid().isEmpty() ? api.claim(claim.name()) : Optional.empty();
      if (object.isPresent()) {
        try {
          node.claims().complete(Allocations.read(claim, object.get(), pool));
        } catch (RefusalException e) {
          LOG.debug("The claim {} stays as the kubelet shows it: {}", claim.name(), e.getMessage());
        }
      }
    }
  }

  /**
   * A kubelet that has lost its checkpoint never has its old claims unprepared. One ends when the
   * kubelet, the API server and the driver have all said in two rounds that nothing uses it.
   */
  void endForgottenClaims() throws KubeException {
    Set<Claim> before = seenOver;
    seenOver = Set.of();
    long askings = node.claims().askings();
    Set<Claim> over = new HashSet<>();
    for (Claim claim : node.claims().unshown()) {
      if (!isBusy(claim)
          && api.claim(claim.name())
              .filter(it -> Allocations.isAllocated(claim, it, pool))
              .isEmpty()) {
        over.add(claim);
      }
    }
    for (Claim claim : over) {
      if (before.contains(claim) && node.claims().forget(claim, askings)) {
        LOG.warn(
            "Released the claim {}, which is over and which the kubelet has forgotten.",
            claim.name());
      }
    }
    seenOver = over;
  }

  /** The driver counts processes by chip, so those of a split chip may be another claim's. */
  private boolean isBusy(Claim claim) {
    NodeSnapshot now = node.snapshot();
    return claim.held().stream()
        .anyMatch(
            token -> now.chip(token.namesake()).filter(chip -> isBusy(chip, token)).isPresent());
  }

  private static boolean isBusy(ChipStatus chip, Token token) {
    return token.isPart()
        ? chip.vnpus().stream()
            .anyMatch(vnpu -> vnpu.usedByContainer() && token.vnpu().equals(Optional.of(vnpu.id())))
        : chip.busy();
  }
}
