package io.npukit.examples.extender;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Policy;
import io.npukit.node.NodeSnapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Bursts of pods on two nodes. The scheduler, the bindings, the kubelets, the plugins and the
 * watches each take their steps in a random order, and the extender restarts now and then.
 */
final class Episode {
  private static final int BURSTS = 5;
  private static final int STEPS = 60;

  /** The pods that got an illegal set. */
  final List<String> illegal = new ArrayList<>();

  int admitted;
  int boundBehindOthers;

  private final Model model;
  private final Policy policy;
  private final List<String> shapes;
  private final boolean heedsExtender;
  private final Random random;
  private final FakePods api = new FakePods();
  private final List<ModelNode> nodes = new ArrayList<>();
  private final Map<String, JsonObject> configMaps = new TreeMap<>();
  private final Map<String, Demand> demands = new HashMap<>();
  private final Map<String, ModelNode> assumed = new TreeMap<>();
  private final List<String> unannotated = new ArrayList<>();
  private final Deque<Runnable> podEvents = new ArrayDeque<>();
  private final Deque<Runnable> configMapEvents = new ArrayDeque<>();
  private Rig rig;

  Episode(Model model, NodeSnapshot plugin, List<String> shapes, boolean heedsExtender, int seed) {
    this.model = model;
    this.shapes = shapes;
    this.heedsExtender = heedsExtender;
    random = new Random(new SplittableRandom(seed).nextLong());
    policy = random.nextBoolean() ? Policy.compact() : Policy.vendor();
    nodes.add(new ModelNode("sound", plugin, policy, Rig.NONE));
    nodes.add(new ModelNode("damaged", plugin, policy, ChipSet.of(pick(model.chips().toList()))));
    nodes.forEach(this::publish);
    restart();
  }

  Episode run() {
    for (int burst = 0; burst < BURSTS; burst++) {
      for (int step = 0; step < STEPS; step++) {
        step(pick(nodes));
      }
      calmDown();
      endSomePods();
    }
    return this;
  }

  private void step(ModelNode node) {
    switch (random.nextInt(16)) {
      case 0, 1, 2, 3 -> schedule();
      case 4, 5, 6 -> bindOne();
      case 7 -> admitOne(node);
      case 8 -> annotateOne();
      case 9, 10 -> publish(node);
      case 11, 12 -> deliver(podEvents);
      case 13, 14 -> deliver(configMapEvents);
      default -> {
        if (random.nextInt(6) == 0) {
          restart();
        }
      }
    }
  }

  private void schedule() {
    String pod = "pod-" + demands.size();
    String shape = pick(shapes);
    Demand demand = rig.demand(shape);
    demands.put(pod, demand);
    List<ModelNode> candidates = new ArrayList<>();
    for (ModelNode node : nodes) {
      int planned = chipsOf(assumed.keySet().stream().filter(it -> assumed.get(it).equals(node)));
      if (planned + requested(node) + demand.chips() <= node.allocatable()
          && (!heedsExtender || rig.verdict(node.name, shape).fits())) {
        candidates.add(node);
      }
    }
    if (!candidates.isEmpty()) {
      api.put(model.pod(pod, shape));
      assumed.put(pod, pick(candidates));
    }
  }

  private void bindOne() {
    if (assumed.isEmpty()) {
      return;
    }
    String pod = pick(List.copyOf(assumed.keySet()));
    ModelNode node = assumed.remove(pod);
    api.fate =
        random.nextInt(4) > 0 ? FakePods.Fate.ACCEPTED : pick(List.of(FakePods.Fate.values()));
    if (heedsExtender) {
      rig.bind(pod, node.name);
    } else {
      api.put(Model.bound(api.stored.get(pod), node.name));
    }
    if (!api.nodeOf(pod).isEmpty()) {
      boundBehindOthers += waiting(node).isEmpty() ? 0 : 1;
      node.pods.put(pod, Rig.NONE);
      changed(api.stored.get(pod));
    }
  }

  private void admitOne(ModelNode node) {
    if (!waiting(node).isEmpty()) {
      String pod = pick(waiting(node));
      if (!node.admit(pod, demands.get(pod), random)) {
        illegal.add("%s on %s by %s: %s".formatted(demands.get(pod), node.name, policy, node.pods));
      }
      admitted++;
      unannotated.add(pod);
    }
  }

  private void annotateOne() {
    if (!unannotated.isEmpty()) {
      String pod = unannotated.remove(random.nextInt(unannotated.size()));
      ChipSet chips =
          nodes.stream()
              .map(node -> node.pods.getOrDefault(pod, Rig.NONE))
              .reduce(Rig.NONE, ChipSet::union);
      changed(api.put(model.served(api.stored.get(pod), chips)));
    }
  }

  private void publish(ModelNode node) {
    JsonObject next =
        model.configMap(node.name, node.listed(requested(node)), node.unhealthy, Rig.NONE);
    if (!next.equals(configMaps.put(node.name, next))) {
      configMapEvents.add(() -> rig.configMaps.changed(next));
    }
  }

  private void restart() {
    rig = new Rig(model, policy, api);
    podEvents.clear();
    configMapEvents.clear();
    List<Runnable> lists =
        Arrays.asList(
            () -> rig.nodes.listed(nodes.stream().map(node -> model.node(node.name)).toList()),
            () -> rig.configMaps.listed(List.copyOf(configMaps.values())),
            () -> rig.pods.listed(api.stored.values().stream().map(rig.pods::trim).toList()));
    Collections.shuffle(lists, random);
    lists.forEach(Runnable::run);
  }

  /** Lets everything finish. Then no chip may be withheld, or be thought free. */
  private void calmDown() {
    assumed.clear();
    for (ModelNode node : nodes) {
      while (!waiting(node).isEmpty()) {
        admitOne(node);
      }
      publish(node);
    }
    while (!unannotated.isEmpty() || !podEvents.isEmpty() || !configMapEvents.isEmpty()) {
      annotateOne();
      deliver(podEvents);
      deliver(configMapEvents);
    }
    rig.pass(Cluster.BINDING_TIME);
    for (ModelNode node : heedsExtender ? nodes : List.<ModelNode>of()) {
      for (int size = 1; size <= node.allocatable(); size++) {
        assertThat(rig.verdict(node.name, "" + size).fits())
            .as("%d chips among %s", size, node.free())
            .isEqualTo(node.hasLegalSet(size));
      }
    }
  }

  /** The next burst begins before the free lists show it. */
  private void endSomePods() {
    for (ModelNode node : nodes) {
      for (String pod : List.copyOf(node.pods.keySet())) {
        if (random.nextBoolean()) {
          node.pods.remove(pod);
          rig.end(pod);
        }
      }
    }
  }

  private void changed(JsonObject pod) {
    podEvents.add(() -> rig.pods.changed(pod));
  }

  private static void deliver(Deque<Runnable> events) {
    if (!events.isEmpty()) {
      events.remove().run();
    }
  }

  private static List<String> waiting(ModelNode node) {
    return node.pods.keySet().stream().filter(pod -> node.pods.get(pod).isEmpty()).toList();
  }

  private int requested(ModelNode node) {
    return chipsOf(node.pods.keySet().stream());
  }

  private int chipsOf(Stream<String> pods) {
    return pods.mapToInt(pod -> demands.get(pod).chips()).sum();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
