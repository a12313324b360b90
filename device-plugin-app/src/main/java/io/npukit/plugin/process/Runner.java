package io.npukit.plugin.process;

import io.npukit.command.flags.Version;
import io.npukit.command.logging.LogSettings;
import io.npukit.command.logging.Logging;
import io.npukit.plugin.control.ProcessImage;
import io.npukit.plugin.control.Restart;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a service the whole process, until a signal or an order that takes a new one. */
public final class Runner {
  private static final int FAILED = 1;
  private static final int BAD_FLAGS = 2;
  private static final long LONGEST_STOP_MILLIS = 10_000;

  /** Before a restart, the kubelet and the ConfigMap get this long to hear. */
  private static final long NOTICE_MILLIS = 1000;

  private final Logger log = LoggerFactory.getLogger(Runner.class);
  private final BlockingQueue<Restart> restarts = new LinkedBlockingQueue<>();
  private final AtomicBoolean stopping = new AtomicBoolean();
  private final Service service;

  /** Takes a way to make the service from the way to ask for a restart. */
  public Runner(Function<Consumer<Restart>, Service> factory) {
    this.service = factory.apply(restarts::add);
  }

  /** Prints what is wrong with a command line, and exits. */
  public static void refuse(String program, List<String> problems) {
    problems.forEach(problem -> System.err.println(program + ": " + problem));
    System.err.println("Run " + program + " -h for the list of flags.");
    System.exit(BAD_FLAGS);
  }

  /**
   * Never returns.
   *
   * @param notes warnings about the command line
   */
  public void run(String program, LogSettings logSettings, List<String> notes)
      throws InterruptedException {
    // With a thread gone the device list could freeze as healthy. A restart disturbs no pod.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> {
          Logging.critical(log, "Stopping, because the thread " + thread.getName() + " failed.", e);
          exit(FAILED);
        });
    Signals.on("TERM", () -> stop("SIGTERM"));
    Signals.on("INT", () -> stop("SIGINT"));
    Signals.on("HUP", service::hangUp);
    try {
      // Never closed: the file takes the last line, and no line is buffered.
      Logging.start(logSettings);
      log.info("npukit {} {} is starting.", program, Version.text());
      notes.forEach(note -> log.warn("{}", note));
      service.start();
    } catch (IOException e) {
      Logging.critical(log, "Cannot start. " + e.getMessage());
      exit(FAILED);
    } catch (RuntimeException | LinkageError e) {
      Logging.critical(log, "Cannot start.", e);
      exit(FAILED);
    }
    restart(restarts.take());
  }

  private void restart(Restart how) throws InterruptedException {
    Thread.sleep(NOTICE_MILLIS);
    service.awaitAnswers();
    closeService();
    if (how == Restart.NEW_CONTAINER) {
      log.info("Exiting, so that a new container sees the driver's present folder.");
    } else {
      log.info("Starting afresh in this process.");
      try {
        ProcessImage.replace(stopping::get);
      } catch (IOException e) {
        log.warn("Exiting instead, for a supervisor to start it again. {}", e.getMessage());
      }
    }
    System.exit(0);
  }

  private void stop(String signal) {
    stopping.set(true);
    log.info("Stopping on {}. Running pods keep their chips.", signal);
    exit(0);
  }

  private void exit(int status) {
    closeService();
    System.exit(status);
  }

  private void closeService() {
    Thread closing = new Thread(service::close, "npukit-stop");
    closing.start();
    try {
      closing.join(LONGEST_STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
