package io.npukit.plugin;

import io.npukit.command.flags.Version;
import io.npukit.command.logging.Logging;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.plugin.flags.CommandLine;
import io.npukit.plugin.flags.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code device-plugin} command. */
public final class Main {
  private static final int FAILED = 1;
  private static final int BAD_FLAGS = 2;
  private static final long LONGEST_STOP_MILLIS = 10_000;

  private Main() {}

  /** Runs until SIGTERM or SIGINT. */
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
    Daemon daemon = new Daemon(run.settings(), System.getenv());
    // With a thread gone the device list could freeze as healthy. A restart disturbs no pod.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> {
          Logging.critical(log, "Stopping, because the thread " + thread.getName() + " failed.", e);
          exit(daemon, FAILED);
        });
    Signals.on("TERM", () -> stop(daemon, log, "SIGTERM"));
    Signals.on("INT", () -> stop(daemon, log, "SIGINT"));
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
    new CountDownLatch(1).await();
  }

  private static void stop(Daemon daemon, Logger log, String signal) {
    log.info("Stopping on {}. Running pods keep their chips.", signal);
    exit(daemon, 0);
  }

  private static void exit(Daemon daemon, int status) {
    Thread closing = new Thread(daemon::close, "npukit-stop");
    closing.start();
    try {
      closing.join(LONGEST_STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    System.exit(status);
  }
}
