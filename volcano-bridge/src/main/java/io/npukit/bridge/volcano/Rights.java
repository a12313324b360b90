package io.npukit.bridge.volcano;

import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says once what the rights that the vendor's v3.0 role lacks would gain. Thread-safe. */
final class Rights {
  private static final Logger LOG = LoggerFactory.getLogger(Rights.class);

  private final AtomicBoolean said = new AtomicBoolean();

  void missOne() {
    if (!said.getAndSet(true)) {
      LOG.info(
          "More rights would make this node quicker and quieter. With watch on pods, and list and"
              + " watch on configmaps, a pod's exit is published at once and the polling ends."
              + " With patch on pods, annotating takes one request that cannot conflict.");
    }
  }
}
