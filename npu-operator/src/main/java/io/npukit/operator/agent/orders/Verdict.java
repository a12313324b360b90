package io.npukit.operator.agent.orders;

import io.npukit.operator.agent.memory.Install.Payload;
import io.npukit.operator.agent.memory.Install.Run;
import io.npukit.operator.host.Ran;
import java.util.Locale;

/** What one run of a package came to. */
enum Verdict {
  ACTIVE,
  /** Also when the output is not understood: a reboot too many costs less than one too few. */
  REBOOT_NEEDED,
  /** The devices were in use, and nothing was changed. */
  OCCUPIED,
  FAILED,
  /** The status was good, as it also is after a declined prompt, but the version is not on disk. */
  NOT_ON_DISK;

  /**
   * Judges a run.
   *
   * @param onDisk the version of the payload that is whole on disk afterwards
   */
  static Verdict of(Run run, Ran ran, String onDisk, boolean diskChanged) {
    String said = ran.plainText().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    // The vendor's own deployer accepts 2 from a firmware package.
    boolean good = ran.succeeded() || (run.payload() == Payload.FIRMWARE && ran.status() == 2);
    if (!good) {
      return said.contains("davinci nodes are occupied") && !diskChanged ? OCCUPIED : FAILED;
    } else if (!onDisk.equalsIgnoreCase(run.version())) {
      return NOT_ON_DISK;
    }
    boolean asks = said.contains("reboot needed") || said.contains("reboot now");
    return said.contains("takes effect immediately") && !asks ? ACTIVE : REBOOT_NEEDED;
  }
}
