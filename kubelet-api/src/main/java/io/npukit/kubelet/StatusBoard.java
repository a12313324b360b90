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

  private static final int MOST_LINES_IN_A_SPELL = 16;

  private final Logger log;
  private final String subject;
  private final Set<String> logged = new HashSet<>();
  private volatile RegistrationStatus status = new RegistrationStatus(State.WAITING, REGISTERING);

  StatusBoard(Class<?> server, String subject) {
    this.log = LoggerFactory.getLogger(server);
    this.subject = subject;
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
      case WARN -> log.warn("{}: {}", subject, detail);
      case INFO -> log.info("{}: {}", subject, detail);
      default -> log.debug("{}: {}", subject, detail);
    }
    status = new RegistrationStatus(state, detail);
  }

  /** Tells of the failure that ended the server's thread. */
  void showEnd(Throwable failure) {
    log.error("The server for {} stopped", subject, failure);
    show(
        State.WAITING,
        Level.DEBUG,
        "The server stopped: " + Text.oneLine(failure.toString()) + ". Restart the plugin.");
  }

  /** Makes earlier lines worth logging again. */
  void newSpell() {
    logged.clear();
  }
}
