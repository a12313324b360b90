package io.npukit.dcmi;

/**
 * Where an A3 chip sits in a super pod, a group of servers that HCCS links join.
 *
 * @param superDeviceId the chip's ID within the super pod, an unsigned 32-bit number
 * @param superPodId -1 where the driver gives 0xffffffff
 * @param serverIndex the server's place in the super pod; -1 where the driver gives 0xffffffff
 */
public record SuperPodInfo(long superDeviceId, int superPodId, int serverIndex) {
  public SuperPodInfo {
    if (superDeviceId >>> Integer.SIZE != 0) {
      throw new IllegalArgumentException(
          "A super device ID must be 0 to 4294967295, got " + superDeviceId);
    }
  }
}
