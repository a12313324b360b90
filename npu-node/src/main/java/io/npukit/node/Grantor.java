package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.Grant;
import io.npukit.node.vnpu.Slice;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/** Carries out grants: checks and records each, then prepares its chips, or takes it back. */
record Grantor(NodeStore store, Saver saver, Supplier<Optional<VnpuKeeper>> vnpus) {

  void grant(Grant grant) throws RefusalException {
    Input.Revoked undo = record(grant);
    if (!store.state().settings().has(NodeSettings.Option.DYNAMIC_VNPUS)) {
      return;
    }
    for (PhysicalId chip : grant.chips()) {
      try {
        keeper().clear(chip);
      } catch (RefusalException e) {
        throw revoke(
            undo, store.snapshot().nameOf(chip) + " cannot be given whole. " + e.getMessage());
      }
    }
  }

  Slice grantSlice(Grant grant, String template) throws RefusalException {
    if (grant.chips().size() != 1 || grant.owner().isEmpty() || grant.pod().isEmpty()) {
      throw new IllegalArgumentException("A vNPU needs one chip and a known pod, got " + grant);
    }
    PhysicalId chip = grant.chips().iterator().next();
    Input.Revoked undo = record(grant);
    try {
      return keeper().carve(chip, template, grant.owner().get().podUid(), grant.pod().get());
    } catch (RefusalException e) {
      throw revoke(
          undo,
          "Cannot make a vNPU %s on %s. %s"
              .formatted(template, store.snapshot().nameOf(chip), e.getMessage()));
    }
  }

  void prepare(Claim claim) throws RefusalException {
    boolean repeated =
        store.state().tenancy().ledger().find(claim).filter(Claim::isPrepared).isPresent();
    store.prepare(claim);
    try {
      saver.save();
    } catch (IOException e) {
      if (!repeated) {
        store.apply(new Input.ClaimRevoked(claim));
      }
      throw new RefusalException("it cannot be recorded. " + e.getMessage());
    }
  }

  void unprepare(Claim claim) throws IOException {
    store.apply(new Input.ClaimUnprepared(claim));
    saver.save();
  }

  /** Returns the input that takes the grant back. */
  private Input.Revoked record(Grant grant) throws RefusalException {
    Input.Revoked undo =
        new Input.Revoked(grant, grant.owner().flatMap(store.state().tenancy().ledger()::of));
    store.claim(new Input.Claimed(grant));
    if (grant.pod().isEmpty() && !grant.isAliased()) {
      return undo;
    }
    try {
      saver.save();
    } catch (IOException e) {
      // Without an alias, the kubelet's own records tell as much as ours would.
      if (grant.isAliased()) {
        throw revoke(
            undo,
            "The kubelet's IDs differ from the pod's chips, and that cannot be recorded. "
                + e.getMessage());
      }
    }
    return undo;
  }

  private VnpuKeeper keeper() throws RefusalException {
    return vnpus
        .get()
        .orElseThrow(() -> new RefusalException("The plugin makes no vNPUs in this mode."));
  }

  private RefusalException revoke(Input.Revoked undo, String message) {
    store.apply(undo);
    return new RefusalException(message);
  }
}
