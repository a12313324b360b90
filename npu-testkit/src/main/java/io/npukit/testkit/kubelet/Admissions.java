package io.npukit.testkit.kubelet;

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

/** Chooses devices for pods as a kubelet without Topology Manager hints does. Thread-safe. */
final class Admissions {
  private final Plugins plugins;
  private final Random random;
  private final Runnable afterChange;

  /** Has its own lock, because plugins list the pods in the middle of an admission. */
  private final Map<String, Pod> pods = Collections.synchronizedMap(new LinkedHashMap<>());

  private int serial;

  Admissions(Plugins plugins, long seed, Runnable afterChange) {
    this.plugins = plugins;
    this.random = new Random(seed);
    this.afterChange = afterChange;
  }

  List<Pod> pods() {
    return List.copyOf(pods.values());
  }

  /** Admits one pod at a time, init containers first. A pod that fails holds nothing. */
  synchronized Map<String, Allocation> admit(String name, List<ContainerRequest> containers) {
    String key = Pod.qualified(name);
    if (pods.containsKey(key)) {
      throw new IllegalArgumentException("The pod " + key + " exists. Release it first.");
    }
    if (containers.stream().map(ContainerRequest::name).distinct().count() < containers.size()) {
      throw new IllegalArgumentException("The containers of " + key + " need distinct names");
    }
    List<ContainerRequest> ordered =
        containers.stream().sorted(Comparator.comparing(each -> !each.init())).toList();
    Pod pod = Pod.arriving(key, ++serial, ordered);
    pods.put(key, pod);
    try {
      Map<String, Allocation> allocations = new LinkedHashMap<>();
      for (ContainerRequest container : ordered) {
        Pod.Holding holding = allocate(pod, container);
        pod = pod.with(holding);
        pods.put(key, pod);
        afterChange.run();
        allocations.put(container.name(), holding.granted().allocation());
      }
      pod.holdings().forEach(this::preStart);
      return Collections.unmodifiableMap(allocations);
    } catch (RuntimeException e) {
      release(key);
      throw e;
    }
  }

  synchronized void release(String name) {
    if (pods.remove(Pod.qualified(name)) == null) {
      throw new IllegalArgumentException("There is no pod " + Pod.qualified(name));
    }
    afterChange.run();
  }

  private Pod.Holding allocate(Pod pod, ContainerRequest container) {
    PluginClient client = plugins.client(container.resourceName());
    List<String> ids = shuffled(choose(client, container, inheritable(pod, container)));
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
      fill(chosen, preferred, count);
    }
    fill(chosen, free, count);
    return chosen;
  }

  /** Devices of the pod's init containers that no app container has taken yet. */
  private static Set<String> inheritable(Pod pod, ContainerRequest container) {
    Set<String> ids = new TreeSet<>();
    for (Pod.Holding holding : pod.holdings()) {
      if (holding.container().resourceName().equals(container.resourceName())) {
        if (holding.container().init()) {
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
    pods().stream()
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
    for (String id : shuffled(candidates)) {
      if (chosen.size() < count) {
        chosen.add(id);
      }
    }
  }

  private List<String> shuffled(Collection<String> ids) {
    List<String> list = new ArrayList<>(ids);
    Collections.shuffle(list, random);
    return list;
  }
}
