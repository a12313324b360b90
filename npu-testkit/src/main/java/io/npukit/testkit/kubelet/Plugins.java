package io.npukit.testkit.kubelet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the stand-in knows of plugins, and waits for changes in that. Thread-safe. */
final class Plugins {
  private static final class Resource {
    final List<DeviceList> history = new ArrayList<>();
    int streams;
    @Nullable PluginClient newest;

    /** The list that counts now. */
    @Nullable DeviceList current;
  }

  private final Duration patience;
  private final Map<String, Resource> resources = new HashMap<>();
  private final List<Registration> registrations = new ArrayList<>();
  private final Set<PluginClient> connected = new HashSet<>();

  /** Counts starts and stops, so that a registration cannot outlive the kubelet it reached. */
  private int run;

  Plugins(Duration patience) {
    this.patience = patience;
  }

  synchronized int run() {
    return run;
  }

  synchronized void record(Registration registration) {
    registrations.add(registration);
    notifyAll();
  }

  synchronized List<Registration> registrations() {
    return List.copyOf(registrations);
  }

  /** Makes this the resource's newest client, and opens its stream. Older clients stay open. */
  void connect(int ofRun, String resourceName, PluginClient client, Runnable afterList) {
    int stream;
    synchronized (this) {
      if (ofRun != run) {
        client.hangUp();
        return;
      }
      Resource resource = resource(resourceName);
      resource.newest = client;
      stream = ++resource.streams;
      connected.add(client);
    }
    client.watch(
        (devices, arrival) -> {
          if (listed(resourceName, client, new DeviceList(devices, stream, arrival))) {
            afterList.run();
          }
        },
        () -> streamEnded(resourceName, client));
  }

  private synchronized boolean listed(String resourceName, PluginClient client, DeviceList list) {
    if (!connected.contains(client)) {
      return false;
    }
    resource(resourceName).history.add(list);
    resource(resourceName).current = list;
    notifyAll();
    return true;
  }

  /** Like a kubelet, it looks the client up by resource, and so may drop a newer one. */
  private void streamEnded(String resourceName, PluginClient client) {
    Optional<PluginClient> dropped;
    synchronized (this) {
      dropped = connected.remove(client) ? drop(resourceName) : Optional.empty();
    }
    dropped.ifPresent(PluginClient::hangUp);
    client.hangUp();
  }

  /** Forgets the resource's newest client and its devices. The caller hangs up on it. */
  synchronized Optional<PluginClient> drop(String resourceName) {
    Resource resource = resource(resourceName);
    Optional<PluginClient> newest = Optional.ofNullable(resource.newest);
    newest.ifPresent(connected::remove);
    resource.newest = null;
    resource.current = null;
    notifyAll();
    return newest;
  }

  /** Forgets all clients, as a kubelet that exits. The caller hangs up on them. */
  synchronized List<PluginClient> dropAll() {
    run++;
    List<PluginClient> all = List.copyOf(connected);
    List.copyOf(resources.keySet()).forEach(this::drop);
    connected.clear();
    return all;
  }

  synchronized PluginClient client(String resourceName) {
    PluginClient client = resource(resourceName).newest;
    if (client == null) {
      throw new AdmissionException("No plugin is connected for " + resourceName);
    }
    return client;
  }

  synchronized Optional<DeviceList> current(String resourceName) {
    return Optional.ofNullable(resource(resourceName).current);
  }

  synchronized List<String> healthy(String resourceName) {
    return current(resourceName).map(DeviceList::healthyIds).orElse(List.of());
  }

  synchronized Map<String, List<String>> healthyByResource() {
    Map<String, List<String>> healthy = new TreeMap<>();
    resources.forEach(
        (name, resource) -> {
          if (resource.streams > 0) {
            healthy.put(name, resource.current == null ? List.of() : resource.current.healthyIds());
          }
        });
    return healthy;
  }

  synchronized List<DeviceList> history(String resourceName) {
    return List.copyOf(resource(resourceName).history);
  }

  /** Returns the current list if it matches, or else the first later one that does. */
  synchronized DeviceList awaitList(String resourceName, Predicate<DeviceList> wanted) {
    List<DeviceList> history = resource(resourceName).history;
    int from = history.size() - (current(resourceName).isPresent() ? 1 : 0);
    return await(
        () -> history.subList(from, history.size()).stream().filter(wanted).findFirst(),
        () ->
            "a matching device list for %s. The current one is %s, after %d registrations%s"
                .formatted(
                    resourceName,
                    current(resourceName).map(Object::toString).orElse("none"),
                    registrations.size(),
                    registrations.isEmpty()
                        ? ""
                        : ", the last being " + registrations.get(registrations.size() - 1)));
  }

  /** Makes those who {@link #await} something else look again. */
  synchronized void wake() {
    notifyAll();
  }

  synchronized <T> T await(Supplier<Optional<T>> probe, Supplier<String> what) {
    long end = System.nanoTime() + patience.toNanos();
    try {
      Optional<T> found = probe.get();
      while (found.isEmpty()) {
        long left = end - System.nanoTime();
        if (left <= 0) {
          throw new IllegalStateException(
              "Waited " + patience.toMillis() + " ms in vain for " + what.get());
        }
        NANOSECONDS.timedWait(this, left);
        found = probe.get();
      }
      return found.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for " + what.get(), e);
    }
  }

  private Resource resource(String name) {
    return resources.computeIfAbsent(name, unused -> new Resource());
  }
}
