package io.npukit.kubelet;

import io.npukit.kubelet.RegistrationStatus.State;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Shows the status to any thread, and logs each line once for each spell of trouble, however often
 * the attempts repeat. One thread writes.
 */
final class StatusBoard {
  static final String REGISTERING = "Registering with the kubelet.";

  private static final Logger LOG = LoggerFactory.getLogger(DevicePluginServer.class);
  private static final int MOST_LINES_IN_A_SPELL = 16;

  private final String resourceName;
  private final Set<String> logged = new HashSet<>();
  private volatile RegistrationStatus status = new RegistrationStatus(State.WAITING, REGISTERING);

  StatusBoard(String resourceName) {
    this.resourceName = resourceName;
  }

  RegistrationStatus status() {
    return status;
  }

  void show(State state, Level level, String detail) {
    if (detail.equals(status.detail())) {
      return;
    }
    boolean fresh = logged.size() < MOST_LINES_IN_A_SPELL && logged.add(detail);
    switch (fresh ? level : Level.DEBUG) {
      case WARN -> LOG.warn("{}: {}", resourceName, detail);
      case INFO -> LOG.info("{}: {}", resourceName, detail);
      default -> LOG.debug("{}: {}", resourceName, detail);
    }
    status = new RegistrationStatus(state, detail);
  }

  /** Makes earlier lines worth logging again. */
  void newSpell() {
    logged.clear();
  }
}
