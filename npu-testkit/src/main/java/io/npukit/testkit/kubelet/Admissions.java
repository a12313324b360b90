package io.npukit.testkit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses devices for pods as a kubelet without Topology Manager hints does. Thread-safe. */
final class Admissions {
  private static final Comparator<String> HIGHEST_FIRST =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()).reversed();

  private final Plugins plugins;
  private final Pods pods;
  private final Random random;
  private final Runnable afterAllocation;
  private int serial;

  /** The IDs to take first while preferences are ignored; null while they are followed. */
  private @Nullable List<String> favourites;

  Admissions(Plugins plugins, Pods pods, long seed, Runnable afterAllocation) {
    this.plugins = plugins;
    this.pods = pods;
    this.random = new Random(seed);
    this.afterAllocation = afterAllocation;
  }

  /** Takes {@code name} or {@code namespace/name}. A name that is used again gets a new UID. */
  synchronized PodId identify(String name) {
    String key = Pod.qualified(name);
    String[] parts = key.split("/", 2);
    UUID uid = UUID.nameUUIDFromBytes((key + "#" + ++serial).getBytes(UTF_8));
    return new PodId(parts[0], parts[1], uid.toString());
  }

  synchronized void favour(@Nullable List<String> ids) {
    favourites = ids;
  }

  /** Admits one pod at a time, init containers first. A pod that fails has ended. */
  synchronized Map<String, Allocation> admit(PodId id, List<ContainerRequest> containers) {
    Pod pod = Pod.arriving(id, containers);
    pods.add(pod);
    try {
      Map<String, Allocation> allocations = new LinkedHashMap<>();
      for (ContainerRequest container : pod.containers()) {
        if (container.count() > 0) {
          Pod.Holding holding = allocate(pod, container);
          pod = pod.with(holding);
          pods.allocated(pod);
          afterAllocation.run();
          allocations.put(container.name(), holding.granted().allocation());
        }
      }
      pod.holdings().forEach(this::preStart);
      return Collections.unmodifiableMap(allocations);
    } catch (RuntimeException e) {
      pods.end(id.key());
      throw e;
    }
  }

  synchronized void seed(
      PodId id, List<ContainerRequest> containers, Map<String, Allocation> answers) {
    Pod pod = Pod.arriving(id, containers);
    for (ContainerRequest container : pod.containers()) {
      if (container.count() > 0) {
        Allocation answer = answers.get(container.name());
        if (answer == null || answer.deviceIds().size() != container.count()) {
          throw new IllegalArgumentException(
              "Container %s needs an answer with %d device IDs, not %s"
                  .formatted(container.name(), container.count(), answer));
        }
        pod = pod.with(new Pod.Holding(container, PluginClient.Granted.of(answer), Map.of()));
      }
    }
    pods.add(pod);
    afterAllocation.run();
  }

  private Pod.Holding allocate(Pod pod, ContainerRequest container) {
    PluginClient client = plugins.client(container.resourceName());
    List<String> ids = ordered(choose(client, container, inheritable(pod, container)));
    Map<String, List<Long>> numaNodes = new HashMap<>();
    plugins.current(container.resourceName()).stream()
        .flatMap(list -> list.devices().stream())
        .forEach(device -> numaNodes.put(device.id(), device.numaNodes()));
    return new Pod.Holding(container, client.allocate(ids), numaNodes);
  }

  private Set<String> choose(
      PluginClient client, ContainerRequest container, Set<String> inheritable) {
    int count = container.count();
    Set<String> chosen = new TreeSet<>();
    fill(chosen, inheritable, count);
    if (chosen.size() == count) {
      return chosen;
    }
    Set<String> free = free(container.resourceName());
    if (free.size() < count - chosen.size()) {
      throw new AdmissionException(
          "Too few devices of %s are free: %d requested, %d available"
              .formatted(container.resourceName(), count - chosen.size(), free.size()));
    }
    if (client.options().preferredAllocationAvailable()) {
      Set<String> available = new TreeSet<>(free);
      available.addAll(chosen);
      Set<String> preferred =
          new TreeSet<>(client.prefer(shuffled(available), shuffled(chosen), count));
      preferred.retainAll(free);
      if (favourites == null) {
        fill(chosen, preferred, count);
      }
    }
    fill(chosen, free, count);
    return chosen;
  }

  /** Devices of the pod's init containers that no lasting container has taken yet. */
  private static Set<String> inheritable(Pod pod, ContainerRequest container) {
    Set<String> ids = new TreeSet<>();
    for (Pod.Holding holding : pod.holdings()) {
      if (holding.container().resourceName().equals(container.resourceName())) {
        if (holding.container().kind() == ContainerRequest.Kind.INIT) {
          ids.addAll(holding.deviceIds());
        } else {
          holding.deviceIds().forEach(ids::remove);
        }
      }
    }
    return ids;
  }

  private Set<String> free(String resourceName) {
    Set<String> free = new TreeSet<>(plugins.healthy(resourceName));
    pods.listed().stream()
        .flatMap(pod -> pod.holdings().stream())
        .filter(holding -> holding.container().resourceName().equals(resourceName))
        .flatMap(holding -> holding.deviceIds().stream())
        .forEach(free::remove);
    return free;
  }

  private void preStart(Pod.Holding holding) {
    PluginClient client = plugins.client(holding.container().resourceName());
    if (client.options().preStartRequired()) {
      client.preStart(holding.deviceIds());
    }
  }

  private void fill(Set<String> chosen, Set<String> candidates, int count) {
    for (String id : ordered(candidates)) {
      if (chosen.size() < count) {
        chosen.add(id);
      }
    }
  }

  private List<String> ordered(Collection<String> ids) {
    if (favourites == null) {
      return shuffled(ids);
    }
    return Stream.concat(
            favourites.stream().filter(ids::contains), ids.stream().sorted(HIGHEST_FIRST))
        .distinct()
        .toList();
  }

  private List<String> shuffled(Collection<String> ids) {
    List<String> list = new ArrayList<>(ids);
    Collections.shuffle(list, random);
    return list;
  }
}
