package io.npukit.operator.agent.memory;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Locale;

/**
 * An install that has begun.
 *
 * @param runs the packages to run, in order. A precompiled driver has none.
 * @param done how many have ended well
 * @param job the name of the job that runs the next; empty while none was started
 * @param stamp of the driver on disk, before that job
 */
public record Install(
    String orderId, String bootId, List<Run> runs, int done, String job, String stamp) {
  /** One run of a {@code .run} package. */
  public record Run(Payload payload, String version, String sha256, List<String> flags) {}

  /** What a package installs. */
  public enum Payload {
    @SerializedName("Driver")
    DRIVER,
    @SerializedName("Firmware")
    FIRMWARE;

    /** Returns its name in messages, and that of its folder. */
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  boolean isSound() {
    int last = job.isEmpty() ? runs.size() : runs.size() - 1;
    return !orderId.isEmpty() && done >= 0 && done <= last && job.matches("[a-z0-9-]*");
  }

  /** Returns the run that is under way, or is to come. */
  public Run next() {
    return runs.get(done);
  }

  /** Returns this install with a job for its next run; with an empty name, without one. */
  public Install withJob(String name, String stampBefore) {
    return new Install(orderId, bootId, runs, done, name, stampBefore);
  }

  /** Returns this install after one more run. */
  public Install advanced() {
    return new Install(orderId, bootId, runs, done + 1, "", "");
  }
}
