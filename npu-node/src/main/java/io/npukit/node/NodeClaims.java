package io.npukit.node;

import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.ClaimName;
import io.npukit.node.ledger.ListedClaim;
import io.npukit.node.ledger.Tenant;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Takes the kubelet's word on ResourceClaims, and answers from the ledger. Thread-safe. */
public final class NodeClaims {
  private final NodeStore store;
  private final Grantor grantor;
  private long askings;

  NodeClaims(NodeStore store, Grantor grantor) {
    this.store = store;
    this.grantor = grantor;
  }

  /** Returns the claims that the kubelet has yet to have unprepared. */
  public List<Claim> all() {
    return store.state().tenancy().ledger().claims();
  }

  /** Returns the ledger's record of the same claim. */
  public Optional<Claim> find(Claim claim) {
    return store.state().tenancy().ledger().find(claim);
  }

  /** Returns the containers that hold devices through claims, by the kubelet's last listing. */
  public Set<Tenant> tenants() {
    return store.state().tenancy().claimTenants();
  }

  /** Returns the claims that none of the kubelet's records show; none while it does not answer. */
  public List<Claim> unshown() {
    return store.state().tenancy().unshownClaims();
  }

  /**
   * Notes that the kubelet asks for a claim. Even if that is refused, its pods cannot end until it
   * has been unprepared.
   */
  public synchronized void recordAsked(ClaimName name, String uid) {
    askings++;
    store.apply(new Input.ClaimAsked(Claim.asked(name, uid)));
  }

  /**
   * Records, in one step with their check, that a claim gets its devices. That is on disk when this
   * returns, and cancels a reset that has not begun. A claim that has them already keeps them,
   * whatever their health.
   *
   * @throws RefusalException if a device is absent, unfit or held, or the claim cannot be saved.
   *     The message completes "Cannot prepare the claim:"
   */
  public synchronized void prepare(Claim claim) throws RefusalException {
    grantor.prepare(claim);
  }

  /**
   * Ends a claim, whether or not it is known.
   *
   * @throws IOException if that cannot be saved yet; it holds all the same
   */
  public synchronized void unprepare(Claim claim) throws IOException {
    grantor.unprepare(claim);
  }

  /** Returns how often the kubelet has asked for a claim, for {@link #forget}. */
  public synchronized long askings() {
    return askings;
  }

  /**
   * Ends a claim that was found to be over, unless the kubelet has asked for one meanwhile.
   *
   * @param askingsBefore what {@link #askings} gave before that was found
   * @return whether it has ended
   */
  public synchronized boolean forget(Claim claim, long askingsBefore) {
    if (askings == askingsBefore) {
      store.apply(new Input.ClaimUnprepared(claim));
    }
    return askings == askingsBefore;
  }

  /**
   * Takes a fuller record of a claim that is prepared. It does nothing for any other.
   *
   * @throws RefusalException if the devices differ
   */
  public synchronized void complete(Claim claim) throws RefusalException {
    if (find(claim).filter(Claim::isPrepared).isPresent()) {
      store.prepare(claim);
    }
  }

  /** Records all claims of the kubelet's DRA checkpoint. The ledger takes those that it lacks. */
  public void recordCheckpoint(List<Claim> claims) {
    store.apply(new Input.ClaimsCheckpointed(List.copyOf(claims)));
  }

  /** Records all claims of the kubelet's pod resources. The ledger takes those that it lacks. */
  public void recordListing(List<ListedClaim> claims) {
    store.apply(new Input.ClaimsListed(List.copyOf(claims)));
  }
}
