package io.npukit.node;

import io.npukit.dcmi.Reading;
import io.npukit.dcmi.SuperPodInfo;

/**
 * How other nodes reach a chip, by the driver's last good answers.
 *
 * @param ip its RoCE address
 * @param superPod its place in a super pod
 */
public record Addressing(Reading<String> ip, Reading<SuperPodInfo> superPod) {
  /** Returns whether each query has told, or never will. */
  public boolean isSettled() {
    return Capacity.isFinal(ip) && Capacity.isFinal(superPod);
  }

  Addressing updatedBy(Addressing next) {
    return new Addressing(better(ip, next.ip), better(superPod, next.superPod));
  }

  private static <T> Reading<T> better(Reading<T> old, Reading<T> next) {
    return old instanceof Reading.Value && !(next instanceof Reading.Value) ? old : next;
  }
}
