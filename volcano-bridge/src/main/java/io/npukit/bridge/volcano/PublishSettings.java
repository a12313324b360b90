package io.npukit.bridge.volcano;

import io.npukit.volcano.DeviceType;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * How the node is published.
 *
 * @param pollPeriod between two reads of what cannot be watched
 * @param holdsRecovered whether the recover labels are in use; if not, they are deleted
 * @param serverId what a pod's entry in the rank table is named by
 * @param naming gives the type of chip the names that the admin has chosen
 */
public record PublishSettings(
    Reporter reporter,
    Duration pollPeriod,
    boolean holdsRecovered,
    ServerId serverId,
    UnaryOperator<DeviceType> naming) {

  /** Publishes under the vendor's standard names. */
  public PublishSettings(
      Reporter reporter, Duration pollPeriod, boolean holdsRecovered, ServerId serverId) {
    this(reporter, pollPeriod, holdsRecovered, serverId, UnaryOperator.identity());
  }

  /** The choices for {@code server_id} in a pod's configuration. */
  public enum ServerId {
    /** As the vendor's v3.0 writes it. HCCL-Controller takes nothing else. */
    NODE_IP,
    /** As v7.3 writes it, which tells two pods of a job on one node apart. */
    POD_UID
  }

  String nodeName() {
    return reporter.nodeName();
  }
}
