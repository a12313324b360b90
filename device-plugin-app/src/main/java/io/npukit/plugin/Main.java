package io.npukit.plugin;

import io.npukit.command.flags.Version;
import io.npukit.command.logging.Logging;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.plugin.control.ProcessImage;
import io.npukit.plugin.control.Restart;
import io.npukit.plugin.flags.CommandLine;
import io.npukit.plugin.flags.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code device-plugin} command. */
public final class Main {
  private static final int FAILED = 1;
  private static final int BAD_FLAGS = 2;
  private static final long LONGEST_STOP_MILLIS = 10_000;

  /** Before a restart, the kubelet, the ConfigMap and the admin's command get this long to hear. */
  private static final long NOTICE_MILLIS = 1000;

  private Main() {}

  /** Runs until SIGTERM, SIGINT, or an order that takes a new process. */
  public static void main(String[] args) throws InterruptedException {
    Outcome outcome = CommandLine.parse(List.of(args), SimulatedDriver.machines());
    if (outcome instanceof Outcome.Run run) {
      serve(run);
    } else if (outcome instanceof Outcome.Invalid invalid) {
      invalid.problems().forEach(problem -> System.err.println("device-plugin: " + problem));
      System.err.println("Run device-plugin -h for the list of flags.");
      System.exit(BAD_FLAGS);
    } else if (outcome instanceof Outcome.Help help) {
      System.out.print(help.text());
    } else {
      System.out.println("device-plugin version: " + Version.text());
    }
  }

  private static void serve(Outcome.Run run) throws InterruptedException {
    Logger log = LoggerFactory.getLogger(Main.class);
    BlockingQueue<Restart> restarts = new LinkedBlockingQueue<>();
    AtomicBoolean stopping = new AtomicBoolean();
    Daemon daemon = new Daemon(run.settings(), System.getenv(), restarts::add);
    // With a thread gone the device list could freeze as healthy. A restart disturbs no pod.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> {
          Logging.critical(log, "Stopping, because the thread " + thread.getName() + " failed.", e);
          exit(daemon, FAILED);
        });
    Signals.on("TERM", () -> stop(daemon, log, stopping, "SIGTERM"));
    Signals.on("INT", () -> stop(daemon, log, stopping, "SIGINT"));
    Signals.on("HUP", daemon::registerAgain);
    try {
      // Never closed: the file takes the last line, and no line is buffered.
      Logging.start(run.settings().log());
      log.info("npukit device-plugin {} is starting.", Version.text());
      run.notes().forEach(note -> log.warn("{}", note));
      daemon.start();
    } catch (IOException e) {
      Logging.critical(log, "Cannot start. " + e.getMessage());
      exit(daemon, FAILED);
    } catch (RuntimeException | LinkageError e) {
      Logging.critical(log, "Cannot start.", e);
      exit(daemon, FAILED);
    }
    restart(restarts.take(), daemon, log, stopping);
  }

  private static void restart(Restart how, Daemon daemon, Logger log, AtomicBoolean stopping)
      throws InterruptedException {
    Thread.sleep(NOTICE_MILLIS);
    close(daemon);
    if (how == Restart.NEW_CONTAINER) {
      log.info("Exiting, so that a new container sees the driver's present folder.");
    } else {
      log.info("Starting afresh in this process.");
      try {
        ProcessImage.replace(stopping::get);
      } catch (IOException e) {
        log.warn("Exiting instead, for a supervisor to start the plugin again. {}", e.getMessage());
      }
    }
    System.exit(0);
  }

  private static void stop(Daemon daemon, Logger log, AtomicBoolean stopping, String signal) {
    stopping.set(true);
    log.info("Stopping on {}. Running pods keep their chips.", signal);
    exit(daemon, 0);
  }

  private static void exit(Daemon daemon, int status) {
    close(daemon);
    System.exit(status);
  }

  private static void close(Daemon daemon) {
    Thread closing = new Thread(daemon::close, "npukit-stop");
    closing.start();
    try {
      closing.join(LONGEST_STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
