package io.npukit.bridge.dra;

import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.kubelet.DeviceHealth;
import io.npukit.kubelet.DraPlugin;
import io.npukit.kubelet.DraServer;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.RegistrationStatus;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The DRA server, for the times at which it is wanted. Thread-safe. */
final class KubeletSide implements AutoCloseable {
  private final KubeletPaths paths;
  private final DraPlugin plugin;
  private volatile Optional<DraServer> server = Optional.empty();
  private volatile String absence = "Not registered with the kubelet yet.";
  private List<DeviceHealth> health = List.of();
  private boolean closed;

  KubeletSide(KubeletPaths paths, DraPlugin plugin) {
    this.paths = paths;
    this.plugin = plugin;
  }

  /** Registers, unless it has. */
  synchronized void open() {
    if (server.isEmpty() && !closed) {
      try {
        DraServer started = DraServer.start(paths, ClaimNames.DRIVER, plugin);
        started.publish(health);
        server = Optional.of(started);
      } catch (IllegalArgumentException e) {
        String text = "Cannot serve the kubelet: " + e.getMessage();
        if (!text.equals(absence)) {
          LoggerFactory.getLogger(KubeletSide.class).error("{}", text);
        }
        absence = text;
      }
    }
  }

  /** Leaves the kubelet, until the next {@link #open}. */
  synchronized void leave() {
    server.ifPresent(DraServer::close);
    server = Optional.empty();
  }

  synchronized void report(List<DeviceHealth> next) {
    if (!next.equals(health)) {
      health = next;
      server.ifPresent(it -> it.publish(next));
    }
  }

  /** Returns whether another process serves the kubelet under the driver's name. */
  boolean hasRival() {
    return server
        .filter(it -> it.status().state() == RegistrationStatus.State.CONFLICT)
        .isPresent();
  }

  Optional<String> problem() {
    Optional<RegistrationStatus> status = server.map(DraServer::status);
    return status.isEmpty()
        ? Optional.of(absence)
        : status
            .filter(it -> it.state() != RegistrationStatus.State.REGISTERED)
            .map(RegistrationStatus::detail);
  }

  void registerAgain() {
    server.ifPresent(DraServer::registerAgain);
  }

  @Override
  public synchronized void close() {
    closed = true;
    leave();
  }
}
