package io.npukit.node;

import io.npukit.dcmi.CardId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.SuperPodInfo;
import java.util.Optional;

/**
 * How other nodes reach a chip, by the driver's last good answers.
 *
 * @param ip its RoCE address
 * @param superPod its place in a super pod
 * @param brother on A3, the card that shares its network ports and its resets
 */
public record Addressing(
    Reading<String> ip, Reading<SuperPodInfo> superPod, Reading<Optional<CardId>> brother) {
  /** Returns whether each of its own addresses has been told, or never will be. */
  public boolean isSettled() {
    return Capacity.isFinal(ip) && Capacity.isFinal(superPod);
  }

  Addressing updatedBy(Addressing next) {
    return new Addressing(
        better(ip, next.ip), better(superPod, next.superPod), better(brother, next.brother));
  }

  private static <T> Reading<T> better(Reading<T> old, Reading<T> next) {
    return old instanceof Reading.Value && !(next instanceof Reading.Value) ? old : next;
  }
}
