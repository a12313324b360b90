package io.npukit.testkit.kubelet;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.grpc.ManagedChannel;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds DRA drivers by their sockets in the registry, and registers them. Thread-safe. */
final class DraDrivers {
  private static final String REGISTRATION = "pluginregistration.Registration/";
  private static final int POLL_MILLIS = 50;

  /** How the kubelet reaches drivers, and the versions that it speaks. */
  record Dialling(Path hostRoot, String authority, boolean old, Duration patience) {}

  /** A socket that has had its answer. The driver is empty if that was a refusal. */
  private record Found(Object file, String driver) {}

  private final Dialling dialling;
  private final Path registry;
  private final Network network;
  private final Runnable onChange;
  private final Map<String, DraClient> clients = new ConcurrentHashMap<>();
  private final Map<String, List<List<DraHealth>>> reports = new ConcurrentHashMap<>();
  private final List<DraRegistration> registrations = new CopyOnWriteArrayList<>();
  private volatile String refusal = "";
  private @Nullable Thread thread;

  DraDrivers(Dialling dialling, Network network, Runnable onChange) {
    this.dialling = dialling;
    this.registry = dialling.hostRoot().resolve("var/lib/kubelet/plugins_registry");
    this.network = network;
    this.onChange = onChange;
  }

  synchronized void start() throws IOException {
    Files.createDirectories(registry);
    // Like a kubelet, it hears of a new socket at once. Polling covers a folder that is made anew.
    WatchService events = registry.getFileSystem().newWatchService();
    registry.register(events, StandardWatchEventKinds.ENTRY_CREATE);
    thread = new Thread(() -> watch(events), "stand-in-kubelet-registry");
    thread.setDaemon(true);
    thread.start();
  }

  synchronized void stop() throws InterruptedException {
    if (thread != null) {
      thread.interrupt();
      thread.join();
      thread = null;
    }
    List.copyOf(clients.keySet()).forEach(this::drop);
  }

  void refuse(String message) {
    refusal = message;
  }

  List<DraRegistration> registrations() {
    return List.copyOf(registrations);
  }

  Optional<DraClient> client(String driver) {
    return Optional.ofNullable(clients.get(driver));
  }

  List<List<DraHealth>> reports(String driver) {
    return List.copyOf(reports.getOrDefault(driver, List.of()));
  }

  private void watch(WatchService events) {
    Map<Path, Found> known = new HashMap<>();
    try (events) {
      while (true) {
        try {
          reconcile(known);
        } catch (IOException e) {
          // A kubelet tries again too.
        }
        clients.forEach((driver, client) -> client.keepWatching(report -> note(driver, report)));
        WatchKey key = events.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        if (key != null) {
          key.pollEvents();
          key.reset();
        }
      }
    } catch (InterruptedException | IOException stopped) {
      // The kubelet has ended.
    }
  }

  private void reconcile(Map<Path, Found> known) throws IOException {
    Map<Path, Object> present = sockets();
    for (Map.Entry<Path, Found> entry : Map.copyOf(known).entrySet()) {
      if (!entry.getValue().file().equals(present.get(entry.getKey()))) {
        known.remove(entry.getKey());
        drop(entry.getValue().driver());
      }
    }
    for (Map.Entry<Path, Object> socket : present.entrySet()) {
      if (!known.containsKey(socket.getKey())) {
        try {
          known.put(socket.getKey(), new Found(socket.getValue(), register(socket.getKey())));
        } catch (AdmissionException deadSocket) {
          // It must not keep the others waiting.
        }
      }
    }
  }

  /** Returns each visible socket with something that tells it from an earlier one of its name. */
  private Map<Path, Object> sockets() throws IOException {
    Map<Path, Object> sockets = new HashMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(registry, "[!.]*")) {
      for (Path file : files) {
        BasicFileAttributes about =
            Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
        if (about.isOther()) {
          sockets.put(file, List.of(about.fileKey(), about.lastModifiedTime()));
        }
      }
    } catch (NoSuchFileException removed) {
      if (Files.isDirectory(registry)) {
        throw removed;
      }
    }
    return sockets;
  }

  private String register(Path socket) {
    ManagedChannel channel = network.dial(socket, dialling.authority());
    try {
      Fields info =
          Network.call(channel, REGISTRATION + "GetInfo", new Fields.Writer(), dialling.patience());
      String driver = info.string(2);
      String service = dialling.old() ? "v1beta1.DRAPlugin" : "v1.DRAPlugin";
      String error = objection(info, service);
      Network.call(
          channel,
          REGISTRATION + "NotifyRegistrationStatus",
          new Fields.Writer().integer(1, error.isEmpty() ? 1 : 0).string(2, error),
          dialling.patience());
      if (error.isEmpty()) {
        Path endpoint =
            info.string(3).isEmpty()
                ? socket
                : dialling.hostRoot().resolve(info.string(3).replaceFirst("^/+", ""));
        drop(driver);
        clients.put(
            driver,
            new DraClient(
                network.dial(endpoint, dialling.authority()),
                service,
                (dialling.old() ? "v1alpha1" : "v1") + ".DRAResourceHealth",
                dialling.patience()));
      }
      registrations.add(
          new DraRegistration(info.string(1), driver, info.string(3), info.strings(4), error));
      onChange.run();
      return error.isEmpty() ? driver : "";
    } finally {
      Network.hangUp(channel);
    }
  }

  private String objection(Fields info, String service) {
    if (!info.string(1).equals("DRAPlugin")) {
      return "No handler for plugins of the type " + info.string(1);
    }
    return info.strings(4).contains(service) ? refusal : "The plugin does not offer " + service;
  }

  private void note(String driver, List<DraHealth> report) {
    reports.computeIfAbsent(driver, unused -> new CopyOnWriteArrayList<>()).add(report);
    onChange.run();
  }

  private void drop(String driver) {
    DraClient client = clients.remove(driver);
    if (client != null) {
      client.hangUp();
      onChange.run();
    }
  }
}
