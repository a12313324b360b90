package io.npukit.benchmarks.volcano;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.gson.JsonObject;
import io.npukit.kube.Watch;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.FormatException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** The versions of the node's ConfigMap, as a watching scheduler gets them. Thread-safe. */
final class Publications implements Watch.Listener {
  private record Version(long arrivalNanos, String deviceInfo) {}

  private final List<Version> versions = new ArrayList<>();
  private final Duration timeout;

  Publications(Duration timeout) {
    this.timeout = timeout;
  }

  @Override
  public void listed(List<JsonObject> configMaps) {
    configMaps.forEach(this::changed);
  }

  @Override
  public void changed(JsonObject configMap) {
    long arrival = System.nanoTime();
    String text =
        configMap.getAsJsonObject("data").get(DeviceInfoConfigMap.DEVICE_INFO).getAsString();
    synchronized (this) {
      versions.add(new Version(arrival, text));
      notifyAll();
    }
  }

  @Override
  public void deleted(JsonObject configMap) {
    // Nothing here deletes it. If something did, the next wait would run out.
  }

  /** Returns the nanoseconds from an instant to the first later version that fits. */
  synchronized long timeUntil(long sinceNanos, String what, Predicate<ChipLists> wanted)
      throws InterruptedException, TimeoutException, FormatException {
    long deadline = System.nanoTime() + timeout.toNanos();
    for (int next = 0; ; next++) {
      while (next == versions.size()) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          throw new TimeoutException(
              "The ConfigMap did not show %s within %d s.".formatted(what, timeout.toSeconds()));
        }
        NANOSECONDS.timedWait(this, left);
      }
      Version version = versions.get(next);
      long nanos = version.arrivalNanos() - sinceNanos;
      if (nanos > 0 && wanted.test(lists(version))) {
        return nanos;
      }
    }
  }

  /** Fails if the newest version fits already, so that no later one could show a change. */
  synchronized void requireNotYet(String what, Predicate<ChipLists> wanted) throws FormatException {
    if (!versions.isEmpty() && wanted.test(lists(versions.get(versions.size() - 1)))) {
      throw new IllegalStateException("The ConfigMap shows " + what + " before its cause.");
    }
  }

  private static ChipLists lists(Version version) throws FormatException {
    return ChipLists.from(DeviceInfo.parse(version.deviceInfo()).deviceList());
  }
}
