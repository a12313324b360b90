package io.npukit.examples.extender;

import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Policy;
import io.npukit.kube.Watch;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** An extender without its server, whose watches and clock the test drives. */
final class Rig {
  static final ChipSet NONE = ChipSet.of();

  final Model model;
  final FakePods api;
  final Cluster cluster;
  final Binder binder;
  final Watch.Listener nodes;
  final Watch.Listener configMaps;
  final Watch.Listener pods;
  private long now;

  Rig(Model model) {
    this(model, Policy.compact(), new FakePods());
  }

  Rig(Model model, Policy policy, FakePods api) {
    this.model = model;
    this.api = api;
    cluster = new Cluster(policy, Settings.parse(List.of()).types(), () -> now);
    binder = new Binder(cluster, api, "npukit");
    nodes = Feeds.nodes(cluster);
    configMaps = Feeds.configMaps(cluster);
    pods = Feeds.pods(cluster);
  }

  /** Adds a node on which the pod {@code holder-NODE} has the given chips. */
  Rig node(String name, int... held) {
    nodes.changed(model.node(name));
    publish(name, model.chips().minus(ChipSet.of(held)));
    if (held.length > 0) {
      JsonObject holder = Model.bound(model.pod("holder-" + name, "" + held.length), name);
      pods.changed(api.put(model.served(holder, ChipSet.of(held))));
    }
    return this;
  }

  void publish(String node, ChipSet free) {
    configMaps.changed(model.configMap(node, free, NONE, NONE));
  }

  /** Shows a pod that is bound as the plugin annotates it. */
  void serve(String pod, int... chips) {
    pods.changed(api.put(model.served(api.stored.get(pod), ChipSet.of(chips))));
  }

  void end(String pod) {
    pods.deleted(api.stored.remove(pod));
  }

  void pass(Duration time) {
    now += time.toNanos();
    cluster.tick();
    binder.reviewOverdue();
  }

  Demand demand(String containers) {
    return Demand.of(model.pod("any", containers), cluster.types()).orElseThrow();
  }

  Cluster.Filtered filter(String containers, String... candidates) {
    return cluster.filter("any", demand(containers), List.of(candidates));
  }

  Verdict verdict(String node, String containers) {
    return filter(containers, node).verdicts().get(0);
  }

  /** Creates a pod and asks to bind it. The watch does not show it yet. */
  Optional<String> bind(String pod, String containers, String node) {
    api.put(model.pod(pod, containers));
    return bind(pod, node);
  }

  Optional<String> bind(String pod, String node) {
    return binder.bind(new Cluster.Reservation("team", pod, pod, node), () -> {});
  }
}
