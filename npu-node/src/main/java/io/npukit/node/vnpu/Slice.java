package io.npukit.node.vnpu;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Vnpu;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.PodName;
import java.util.OptionalInt;

/**
 * A vNPU that is ours: one that we make for a pod, or have taken over with its pod.
 *
 * @param group its resource group, once the driver has told
 * @param made whether the driver has been seen to have it
 */
public record Slice(
    VnpuId id,
    PhysicalId chip,
    String template,
    OptionalInt group,
    String podUid,
    PodName pod,
    boolean made) {

  /** Returns whether the driver's vNPU is this one, and not another's under the same ID. */
  public boolean is(Vnpu vnpu) {
    return vnpu.id().equals(id) && vnpu.template().equals(template);
  }

  /** Returns this slice as the driver has it. */
  public Slice madeAs(Vnpu vnpu) {
    return new Slice(id, chip, template, vnpu.group(), podUid, pod, true);
  }

  /** Returns this slice as one that the driver has been asked for, and may still make. */
  public Slice unmade() {
    return new Slice(id, chip, template, group, podUid, pod, false);
  }
}
