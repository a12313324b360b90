package io.npukit.crypto;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a lasting condition once, since a daemon loads its files again and again. */
final class Warnings {
  private static final Logger LOG = LoggerFactory.getLogger(Vault.class);
  private static final int MOST_REMEMBERED = 64;

  private final Set<String> given = ConcurrentHashMap.newKeySet();

  void once(String message) {
    if (given.size() > MOST_REMEMBERED) {
      given.clear();
    }
    if (given.add(message)) {
      LOG.warn("{}", message);
    }
  }
}
