package io.npukit.kubelet;

import static io.npukit.kubelet.RegistrationStatus.State.CONFLICT;
import static io.npukit.kubelet.RegistrationStatus.State.REGISTERED;
import static io.npukit.kubelet.RegistrationStatus.State.WAITING;
import static io.npukit.kubelet.StatusBoard.REGISTERING;
import static org.slf4j.event.Level.DEBUG;
import static org.slf4j.event.Level.INFO;
import static org.slf4j.event.Level.WARN;

import io.npukit.kubelet.Session.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one resource registered. Each {@link #step} compares the files and the session with what
 * they should be, so events only make it act sooner. Confined to one thread.
 */
final class Registrar implements ServerThread.Steps {
  private final ServerSettings settings;
  private final Timing timing;
  private final Setbacks setbacks;
  private final DeviceFeed feed;
  private final StatusBoard board;
  private final Runnable onChange;
  private final SocketName name;
  private final Transport transport;
  private final PluginCalls calls;

  private @Nullable Session session;
  private @Nullable FileIdentity kubelet;

  /** The session's registration is void or unwanted, even if its stream is still open. */
  private boolean outdated;

  private boolean setbackCounted;

  Registrar(ServerSettings settings, DeviceFeed feed, StatusBoard board, Runnable onChange) {
    this.settings = settings;
    this.timing = settings.timing();
    this.setbacks = new Setbacks(timing);
    this.feed = feed;
    this.board = board;
    this.onChange = onChange;
    this.name = new SocketName(settings.folder(), settings.socketName());
    this.transport = new Transport(settings.socketName());
    this.calls = new PluginCalls(settings, transport);
  }

  @Override
  public void startOver() {
    outdated = true;
    setbackCounted = true;
    setbacks.clear();
    board.newSpell();
  }

  @Override
  public Duration step() throws InterruptedException {
    try {
      Optional<FileIdentity> present = FileIdentity.ofTarget(settings.kubeletSocket());
      if (present.isPresent() && !present.get().equals(kubelet)) {
        kubelet = present.get();
        startOver();
      }
      Optional<Duration> sound = session == null ? Optional.empty() : review(session);
      return sound.isPresent() ? sound.get() : attempt();
    } catch (SocketName.TakenException e) {
      board.show(CONFLICT, WARN, String.valueOf(e.getMessage()));
      endSession();
      return timing.poll();
    } catch (IOException | RuntimeException e) {
      if (!isStreaming()) {
        board.show(
            WAITING,
            WARN,
            "Cannot serve on %s: %s. Check that this process may write to that folder."
                .formatted(settings.socket(), name.describe(e)));
      }
      setbacks.add();
      return setbacks.nextPause();
    }
  }

  /** Returns when to look again, or nothing if it takes a new registration. */
  private Optional<Duration> review(Session current) throws IOException {
    Stage stage = current.stage();
    if (stage == Stage.UNUSED) {
      return Optional.empty();
    }
    boolean streamed = stage == Stage.STREAMING || stage == Stage.STREAM_ENDED;
    if (streamed && !outdated && current.age().compareTo(timing.longestRetry()) >= 0) {
      setbacks.clear();
      board.newSpell();
    }
    if (stage == Stage.STREAM_ENDED) {
      return giveUp(
          "The kubelet closed the device stream; registering again. If this repeats, look for a"
              + " second plugin for this resource, and read the kubelet's log.");
    }
    if (stage == Stage.REFUSED) {
      return giveUp(
          "Registration failed (" + current.outcome() + "); trying again. Read the kubelet's log.");
    }
    if (outdated) {
      return Optional.empty();
    }
    if (!name.isOurs()) {
      outdated = true;
      return giveUp(settings.socket() + " was removed or replaced; registering again.");
    }
    if (stage == Stage.STREAMING) {
      board.show(REGISTERED, INFO, "Registered with the kubelet on " + settings.socket() + ".");
    } else if (stage == Stage.AWAITING_STREAM) {
      Duration left = timing.streamPatience().minus(current.age());
      return left.isNegative()
          ? giveUp(
              "The kubelet accepted the registration but did not ask for devices; registering"
                  + " again. Check that "
                  + settings.folder()
                  + " is the kubelet's own folder.")
          : Optional.of(left);
    }
    return Optional.of(timing.backstop());
  }

  private Optional<Duration> giveUp(String detail) {
    if (!setbackCounted) {
      setbackCounted = true;
      outdated = true;
      setbacks.add();
      board.show(WAITING, WARN, detail);
    }
    return Optional.empty();
  }

  private Duration attempt() throws IOException, InterruptedException {
    if (board.status().state() == REGISTERED && !isStreaming()) {
      board.show(WAITING, DEBUG, REGISTERING);
    }
    Duration pause = setbacks.pauseLeft();
    if (!setbacks.isEmpty() && !pause.isNegative()) {
      return pause;
    }
    name.checkAvailable();
    Optional<String> obstacle = obstacle();
    if (obstacle.isPresent()) {
      return waitForKubelet(obstacle.get());
    }
    if (board.status().state() != WAITING) {
      board.show(WAITING, DEBUG, REGISTERING);
    }
    Session fresh = unusedSession();
    // The kubelet may have come since this step began; that is no reason to register twice.
    kubelet = FileIdentity.ofTarget(settings.kubeletSocket()).orElse(kubelet);
    outdated = false;
    setbackCounted = false;
    fresh.register();
    return timing.backstop();
  }

  private Duration waitForKubelet(String obstacle) throws IOException, InterruptedException {
    if (isStreaming()) {
      // Giving up the stream now would withdraw the devices, with no way to offer them again.
      board.show(REGISTERED, WARN, "The kubelet reads the devices, but: " + obstacle);
    } else {
      // Listening early holds the name, and loads the classes before the kubelet is there.
      if (Files.isDirectory(settings.folder())) {
        unusedSession();
      }
      board.show(WAITING, INFO, obstacle);
    }
    setbacks.add();
    return setbacks.pause();
  }

  /** Says why {@code Register} cannot be called now. */
  private Optional<String> obstacle() {
    if (!Files.isDirectory(settings.folder())) {
      return Optional.of(
          "The folder %s does not exist. Start the kubelet, or mount its folder there."
              .formatted(settings.folder()));
    }
    try {
      return UnixSockets.hasListener(settings.kubeletSocket())
          ? Optional.empty()
          : Optional.of(
              "No kubelet listens on %s. Start the kubelet, or mount its folder there."
                  .formatted(settings.kubeletSocket()));
    } catch (IOException e) {
      return Optional.of(
          "Cannot connect to %s: %s. Run as root, or as a user who may write to that socket."
              .formatted(settings.kubeletSocket(), e.getMessage()));
    }
  }

  /**
   * Returns a session that listens under our name and has not registered, making one if needed.
   *
   * <p>The new socket takes the name before the old one closes, so that a waiting rival never finds
   * it free. The old stream ends before anyone registers, because some kubelets answer its end by
   * dropping the newest registration.
   */
  private Session unusedSession() throws IOException, InterruptedException {
    if (session != null && session.stage() == Stage.UNUSED && name.isOurs()) {
      return session;
    }
    Session fresh = new Session(settings, feed, transport, calls, onChange);
    try {
      name.claim(fresh::listen);
    } catch (IOException | RuntimeException e) {
      fresh.stop();
      throw e;
    }
    Session old = session;
    session = fresh;
    if (old != null) {
      old.withdraw();
      old.stop();
    }
    return fresh;
  }

  private void endSession() throws InterruptedException {
    Session old = session;
    session = null;
    if (old != null) {
      old.withdraw();
      name.release();
      old.stop();
    }
  }

  private boolean isStreaming() {
    return session != null && session.stage() == Stage.STREAMING;
  }

  @Override
  public void close() throws InterruptedException {
    try {
      endSession();
    } finally {
      calls.close();
      transport.close();
    }
  }
}
