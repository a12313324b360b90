package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import java.util.Optional;

/**
 * A container, and one chip that it really has, whatever the kubelet calls that.
 *
 * @param vnpu if present, it has only this part of the chip
 */
public record Tenant(PodName pod, String container, PhysicalId chip, Optional<VnpuId> vnpu) {}
