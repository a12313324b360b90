package io.npukit.node;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.policy.FaultPolicy;

/**
 * A fault that is active on a chip.
 *
 * @param code the driver's code
 * @param level how serious it is
 * @param known whether the fault table lists the code; if not, the level is a cautious guess
 * @param oneOff whether it was a passing event, from which there is no recovery
 */
public record Fault(FaultCode code, FaultLevel level, boolean known, boolean oneOff) {
  /** Returns whether it says that the chip's network link is down, and nothing of the chip. */
  public boolean isLinkDown() {
    return code.equals(FaultPolicy.LINK_DOWN);
  }

  /** Returns the code, the level and the remedy in words. */
  public String describe() {
    return "fault "
        + code
        + " ("
        + (known ? "" : "not in the fault table, so taken as ")
        + level.vendorName()
        + ": "
        + level.remedy()
        + ")";
  }
}
