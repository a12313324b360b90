package io.npukit.testkit.kubelet;

import java.util.List;

/**
 * A driver's answer for one claim.
 *
 * @param devices empty in an answer to {@code NodeUnprepareResources}
 * @param error empty on success
 */
public record DraAnswer(List<DraDevice> devices, String error) {
  public DraAnswer {
    devices = List.copyOf(devices);
  }
}
