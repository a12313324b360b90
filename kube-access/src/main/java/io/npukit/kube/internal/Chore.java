package io.npukit.kube.internal;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import io.npukit.kube.Backoff;
import io.npukit.kube.KubeException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one task against the API server on a thread of its own: when woken, when the task is due,
 * and again after a failure, whose cause it logs once. Thread-safe.
 */
public final class Chore implements AutoCloseable {

  /** What a task returns when it has nothing to do until it is woken. */
  public static final Duration UNTIL_WOKEN = Duration.ofDays(1);

  private static final Logger LOG = LoggerFactory.getLogger(Chore.class);
  private static final Duration LONG_PAUSE = Duration.ofMinutes(1);

  /** The work, which may be repeated at any time. */
  public interface Task {
    /** Does what is due, and returns how long it can wait unless something changes. */
    Duration run() throws KubeException, InterruptedException;
  }

  private final String purpose;
  private final String rights;
  private final Task task;
  private final Thread thread;
  private final Semaphore woken = new Semaphore(0);
  private String lastFailure = "";

  /**
   * Creates a chore that is not running yet.
   *
   * @param purpose completes "Cannot ..."
   * @param rights completes "Grant the rights to ..."
   */
  public Chore(String name, String purpose, String rights, Task task) {
    this.purpose = purpose;
    this.rights = rights;
    this.task = task;
    this.thread = new Thread(this::loop, "npukit-" + name);
    thread.setDaemon(true);
  }

  private static Backoff backoff() {
    return Backoff.between(Duration.ofMillis(200), Duration.ofSeconds(15));
  }

  /** Runs the task for the first time, and returns at once. */
  public void start() {
    thread.start();
  }

  /** Has the task run again soon. Never blocks. */
  public void wake() {
    if (woken.availablePermits() == 0) {
      woken.release();
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void loop() {
    try {
      while (true) {
        var unused = woken.tryAcquire(runPatiently().toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Duration runPatiently() throws InterruptedException {
    for (Backoff backoff = backoff(); ; ) {
      woken.drainPermits();
      try {
        Duration pause = task.run();
        lastFailure = "";
        return pause;
      } catch (KubeException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        complain(e);
        Thread.sleep(
            backoff
                .next(e)
                .plus(e.hasStatus(HTTP_FORBIDDEN) ? LONG_PAUSE : Duration.ZERO)
                .toMillis());
      } catch (RuntimeException e) {
        // Publishing is never worth the plugin's life. Nobody has checked the message for secrets.
        LOG.error("Cannot {}: it failed with {}.", purpose, e.getClass().getName());
        Thread.sleep(LONG_PAUSE.toMillis());
      }
    }
  }

  private void complain(KubeException failure) {
    String kind = failure.status().toString();
    if (!failure.hasStatus(HTTP_CONFLICT) && !kind.equals(lastFailure)) {
      lastFailure = kind;
      LOG.warn(
          "Cannot {} yet; the kubelet is served all the same. {}{}",
          purpose,
          failure.getMessage(),
          failure.hasStatus(HTTP_FORBIDDEN) ? " Grant the rights to " + rights + "." : "");
    }
  }
}
