package io.npukit.kubelet;

import java.util.List;

/**
 * What a driver for Dynamic Resource Allocation does on the node.
 *
 * <p>Calls for different claims may run at once; calls for one claim never overlap. A call that
 * takes 40 seconds is interrupted. The kubelet repeats a call that failed, and after its own
 * restart may repeat one that succeeded, so both methods must be idempotent.
 */
public interface DraPlugin {
  /**
   * Makes the claim's devices ready for containers. The kubelet sends no allocation: read the
   * ResourceClaim from the API server, and check its UID.
   *
   * @throws AllocationException to keep the pod from starting for now; its events show the message
   */
  List<PreparedDevice> prepare(ClaimRef claim) throws AllocationException;

  /**
   * Undoes {@link #prepare}, after the claim's last pod on this node. It must succeed for a claim
   * that was never prepared, and when the ResourceClaim is gone.
   *
   * @throws AllocationException to keep the pod from ending for now
   */
  void unprepare(ClaimRef claim) throws AllocationException;
}
