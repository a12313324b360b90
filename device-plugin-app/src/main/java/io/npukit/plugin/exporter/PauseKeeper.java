package io.npukit.plugin.exporter;

import io.npukit.command.control.Answer;
import io.npukit.command.control.Connection;
import io.npukit.command.control.Order;
import io.npukit.command.control.Status;
import io.npukit.command.flags.Version;
import io.npukit.node.NodeLock;
import io.npukit.node.StoredPause;
import io.npukit.plugin.control.ControlServer;
import io.npukit.plugin.control.KubeletPods;
import io.npukit.plugin.control.Restart;
import io.npukit.plugin.process.Parts;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the exporter follow the node's stored pause. Where no plugin of ours runs, it also takes the
 * order from {@code npukit}, and stores it. Thread-safe.
 */
final class PauseKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PauseKeeper.class);
  private static final long CHECK_MILLIS = 1000;

  private final Path stateDir;
  private final Path hostRoot;
  private final boolean inPod;
  private final Consumer<Restart> restart;
  private final StoredPause stored;
  private final CountDownLatch started = new CountDownLatch(1);
  private final Parts parts = new Parts();
  private final Thread follower = new Thread(this::keepFollowing, "npukit-pause");
  private volatile @Nullable ControlServer control;
  private boolean startedPaused;
  private boolean paused;
  private boolean restarting;
  private String complaint = "";

  PauseKeeper(Path stateDir, Path hostRoot, boolean inPod, Consumer<Restart> restart) {
    this.stateDir = stateDir;
    this.hostRoot = hostRoot;
    this.inPod = inPod;
    this.restart = restart;
    this.stored = new StoredPause(stateDir);
  }

  /**
   * Returns whether the node is paused. It listens before it reads, so that a pause either is seen
   * here or finds the socket. Orders wait for {@link #start}.
   */
  synchronized boolean open() {
    Path folder = Connection.exportersFolder(stateDir);
    try {
      NodeLock.prepare(stateDir);
      parts.own(
          NodeLock.ifFree(folder)
              .orElseThrow(() -> new IOException("Another exporter listens in " + folder + ".")));
      control = parts.own(ControlServer.start(folder, this::answer));
    } catch (IOException e) {
      LOG.warn(
          "The npukit command cannot reach this exporter, which only follows a stored pause. {}",
          e.getMessage());
    }
    startedPaused = read();
    return startedPaused;
  }

  void start() {
    follower.setDaemon(true);
    follower.start();
    started.countDown();
  }

  void awaitAnswers() throws InterruptedException {
    ControlServer now = control;
    if (now != null) {
      now.awaitAnswers();
    }
  }

  private void keepFollowing() {
    try {
      while (true) {
        Thread.sleep(CHECK_MILLIS);
        follow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized Status.Phase follow() {
    if (read() != startedPaused && !restarting) {
      LOG.info("An admin {} the node.", paused ? "pauses" : "resumes");
      restarting = true;
      restart.accept(Restart.toBecome(paused, inPod));
    }
    return Status.Phase.of(startedPaused, paused);
  }

  /** An unreadable file keeps the last answer. */
  private synchronized boolean read() {
    try {
      paused = stored.isSet();
      complaint = "";
    } catch (IOException e) {
      if (!complaint.equals(e.getMessage())) {
        complaint = String.valueOf(e.getMessage());
        LOG.warn("Cannot tell whether the node is paused. {}", complaint);
      }
    }
    return paused;
  }

  private Answer answer(Order order) throws IOException {
    awaitStart();
    Optional<List<Status.Pod>> pods = KubeletPods.read(hostRoot);
    switch (order.verb()) {
      case STATUS -> {}
      case PAUSE -> stored.set(true);
      case RESUME -> stored.set(false);
      case SEPARATE, RELEASE -> throw new IOException("The exporter only reads the chips.");
    }
    Status status =
        new Status(
            new Status.Plugin(Version.text(), ProcessHandle.current().pid(), follow(), inPod, ""),
            new Status.Driver("", "", List.of()),
            "",
            List.of(),
            List.of(),
            List.of(),
            pods.orElse(List.of()),
            pods.isPresent(),
            List.of());
    return new Answer(status, List.of(), "");
  }

  private void awaitStart() throws InterruptedIOException {
    try {
      started.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The exporter is stopping.");
    }
  }

  @Override
  public synchronized void close() {
    follower.interrupt();
    parts.close();
  }
}
