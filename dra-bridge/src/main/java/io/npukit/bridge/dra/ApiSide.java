package io.npukit.bridge.dra;

import io.npukit.kube.KubeException;
import io.npukit.kube.internal.Chore;
import io.npukit.node.LiveNode;
import io.npukit.node.ledger.Claim;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The driver's background work with the API server: its slices, and the audit of its claims. */
final class ApiSide implements AutoCloseable {
  private final LiveNode node;
  private final String pool;
  private final SliceKeeper slices;
  private final ClaimAuditor auditor;
  private final Chore audits;
  private long nextRoundNanos = System.nanoTime();
  private volatile List<Claim> incomplete = List.of();

  /** Does nothing until it is started. The arguments are those of a {@link SliceKeeper}. */
  ApiSide(
      LiveNode node,
      ApiServer api,
      Supplier<Optional<List<Offer>>> offers,
      Consumer<String> onUnsuitable) {
    this.node = node;
    this.pool = api.nodeName();
    this.slices = new SliceKeeper(api, offers, onUnsuitable);
    this.auditor = new ClaimAuditor(node, api, pool);
    this.audits =
        new Chore("claim-audit", "check the ledger's claims", "get resourceclaims", this::audit);
  }

  void start() {
    slices.start();
    audits.start();
  }

  String pool() {
    return pool;
  }

  SliceKeeper slices() {
    return slices;
  }

  /** Does what a change of the node calls for. Never blocks. */
  void wake() {
    slices.wake();
    List<Claim> now = node.claims().all().stream().filter(claim -> claim.uid().isEmpty()).toList();
    if (!now.equals(incomplete)) {
      incomplete = now;
      audits.wake();
    }
  }

  private Duration audit() throws KubeException {
    auditor.completeClaims();
    if (System.nanoTime() - nextRoundNanos >= 0) {
      auditor.endForgottenClaims();
      nextRoundNanos = System.nanoTime() + ClaimAuditor.PERIOD.toNanos();
    }
    return Duration.ofNanos(nextRoundNanos - System.nanoTime()).plusMillis(1);
  }

  @Override
  public void close() {
    slices.close();
    audits.close();
  }
}
