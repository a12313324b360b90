package io.npukit.benchmarks.soak;

import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/** The packaged plugin through all its lives, as a supervisor sees it. Thread-safe. */
final class Plugin implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** One process. */
  record Life(PluginProcess process, AtomicBoolean hasServed, AtomicBoolean killed) {
    boolean isInService() {
      return hasServed.get() && !killed.get();
    }
  }

  private final Site site;
  private final Tally tally;
  private volatile Life life;
  private boolean closed;

  Plugin(Site site, Tally tally) throws IOException {
    this.site = site;
    this.tally = tally;
    this.life = launch(site);
  }

  Life life() {
    return life;
  }

  synchronized void kill() throws InterruptedException, TimeoutException {
    life.killed().set(true);
    ProcessHandle.of(life.process().pid()).ifPresent(ProcessHandle::destroyForcibly);
    life.process().awaitExit(PATIENCE);
    countComplaints();
  }

  /** It refuses to start without a log, so a read-only log folder ends here. */
  synchronized void start() throws IOException {
    if (!closed) {
      unlockLog();
      life = launch(site);
    }
  }

  /** Takes away its log file and the right to make another. Does nothing while it starts. */
  synchronized boolean lockLog() throws IOException {
    if (!life.isInService()) {
      return false;
    }
    // A mode does not stop writes to a file that is open.
    Files.deleteIfExists(site.logFile());
    Site.setMode(site.logFolder(), "r-x------");
    return true;
  }

  synchronized void unlockLog() throws IOException {
    Site.setMode(site.logFolder(), "rwx------");
  }

  /** Sets the size that its files may have, until it ends. Does nothing while it starts. */
  synchronized boolean limitFiles(String bytes) throws IOException, InterruptedException {
    if (!life.isInService()) {
      return false;
    }
    List<String> command =
        List.of("prlimit", "--pid=" + life.process().pid(), "--fsize=" + bytes + ":");
    if (new ProcessBuilder(site.account().command(command)).inheritIO().start().waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed.");
    }
    return true;
  }

  @Override
  public synchronized void close() {
    if (!closed && !life.killed().getAndSet(true)) {
      life.process().close();
      countComplaints();
    }
    closed = true;
  }

  /** These show that the troubles did strike. */
  private void countComplaints() {
    for (String line : life.process().lines()) {
      if (line.contains("Cannot write the log file")) {
        tally.add(Count.LOG_FAILURES);
      } else if (line.contains("Cannot write " + site.stateFolder())) {
        tally.add(Count.STATE_FAILURES);
      }
    }
  }

  private static Life launch(Site site) throws IOException {
    return new Life(
        PluginProcess.start(site.pluginCommand(), site.pluginEnvironment()),
        new AtomicBoolean(),
        new AtomicBoolean());
  }
}
