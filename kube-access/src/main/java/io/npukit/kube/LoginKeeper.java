package io.npukit.kube;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the last good login, follows changes of its source, and warns of expiry. Thread-safe. */
final class LoginKeeper {
  private static final Logger logger = LoggerFactory.getLogger(LoginKeeper.class);
  private static final Duration BETWEEN_WARNINGS = Duration.ofDays(1);

  private final Sources sources;
  private final InstantSource clock;
  private volatile Login login;
  private Instant firstSeen;
  private Instant quietUntil = Instant.MIN;
  private String lastComplaint = "";

  /** Taken before the last good read. Empty while the next check has to read. */
  private List<Object> fingerprint = List.of();

  LoginKeeper(Credentials credentials, InstantSource clock) {
    this.sources = credentials.sources();
    this.login = credentials.login();
    this.clock = clock;
    this.firstSeen = clock.instant();
  }

  Login current() {
    return login;
  }

  /** The periodic check. Reads nothing unless a file looks different. */
  synchronized void check() {
    if (!sources.fingerprint(login).equals(fingerprint)) {
      reload();
    }
    warnOfExpiry();
  }

  /** Reads the sources now, and takes what they hold if it is good. */
  synchronized void reload() {
    List<Object> before = sources.fingerprint(login);
    try {
      adopt(readReplacement());
      fingerprint = before;
      lastComplaint = "";
    } catch (CredentialException e) {
      // The cure, such as a root key that returns, may not show in the files that we stat.
      fingerprint = List.of();
      String complaint = String.valueOf(e.getMessage());
      if (!complaint.equals(lastComplaint)) {
        logger.warn("Keeping the last good credentials, from {}. {}", login.source(), complaint);
      }
      lastComplaint = complaint;
    }
  }

  private Login readReplacement() throws CredentialException {
    Optional<Login> found = sources.read();
    if (found.isEmpty() || found.get().kind().compareTo(login.kind()) > 0) {
      throw new CredentialException(
          "That source is gone. Put it back, or restart to use the next source.");
    }
    Instant now = clock.instant();
    Optional<String> expired = found.get().expiredAt(now);
    if (expired.isPresent() && login.expiredAt(now).isEmpty()) {
      throw new CredentialException(expired.get());
    }
    return found.get();
  }

  private void adopt(Login next) {
    if (next.equals(login)) {
      return;
    }
    if (next.kind() == login.kind() && next.canShareConnections(login)) {
      logger.debug("Using the renewed token in {}", next.source());
    } else {
      logger.info("Using new credentials, from {}", next);
    }
    login = next;
    firstSeen = clock.instant();
  }

  synchronized void warnOfExpiry() {
    Instant now = clock.instant();
    if (now.isBefore(quietUntil)) {
      return;
    }
    for (Validity validity : login.validities()) {
      if (validity.needsWarning(firstSeen, now)) {
        logger.warn("{}", login.expiryMessage(validity, now));
        quietUntil = now.plus(BETWEEN_WARNINGS);
        return;
      }
    }
  }
}
