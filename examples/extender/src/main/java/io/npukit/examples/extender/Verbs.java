package io.npukit.examples.extender;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonWriter;
import io.npukit.kube.KubeJson;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the scheduler's four calls. Thread-safe. */
final class Verbs {
  private static final Logger LOG = LoggerFactory.getLogger(Verbs.class);

  /** What Kubernetes allows in the name of a namespace, a pod or a node, and in a UID. */
  private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9][-.a-zA-Z0-9]{0,252}");

  /** The scheduler places no other pod meanwhile. */
  private static final Duration NOMINEES_WAIT = Duration.ofSeconds(10);

  private static final long POLL_MILLIS = 20;

  /** The body of an answer. It is written as it is sent, since whole Nodes make it large. */
  interface Answer {
    void writeTo(JsonWriter out) throws IOException;
  }

  private final Cluster cluster;
  private final Binder binder;
  private final Turn turn;
  private final Supplier<Optional<String>> trouble;

  /**
   * Creates the verbs.
   *
   * @param trouble gives the reason why the cluster's state cannot be trusted, while there is one
   */
  Verbs(Cluster cluster, Binder binder, Turn turn, Supplier<Optional<String>> trouble) {
    this.cluster = cluster;
    this.binder = binder;
    this.turn = turn;
    this.trouble = trouble;
  }

  Answer filter(Call call) throws InterruptedException {
    Optional<Demand> demand = Demand.of(call.pod(), cluster.types());
    if (demand.isEmpty()) {
      return filtered(call, Collections.nCopies(call.nodeNames().size(), Verdict.FITS));
    }
    Optional<String> unready = trouble.get();
    if (unready.isPresent()) {
      return error(unready.get());
    }
    String uid = KubeJson.text(call.pod(), "metadata", "uid");
    turn.await(uid);
    awaitNominatedNode(uid, demand.get(), call);
    Cluster.Filtered result = cluster.filter(uid, demand.get(), call.nodeNames());
    if (result.worthRetrying().isPresent()) {
      // No change of a ConfigMap makes the scheduler try a refused pod again, but an error does.
      return error("No node can take the pod just now; " + result.worthRetrying().get());
    }
    if (result.verdicts().stream().anyMatch(Verdict::fits)) {
      turn.give(uid);
    }
    return filtered(call, result.verdicts());
  }

  /**
   * After a preemption the node reports its freed chips a moment late. Any refusal would cost the
   * pod its nomination, and lesser pods could take those chips.
   */
  private void awaitNominatedNode(String uid, Demand demand, Call call)
      throws InterruptedException {
    String node = KubeJson.text(call.pod(), "status", "nominatedNodeName");
    long deadline = System.nanoTime() + NOMINEES_WAIT.toNanos();
    while (!node.isEmpty()
        && call.nodeNames().contains(node)
        && cluster.filter(uid, demand, List.of(node)).worthRetrying().isPresent()
        && deadline - System.nanoTime() > 0) {
      Thread.sleep(POLL_MILLIS);
    }
  }

  Answer prioritize(Call call) {
    List<String> nodes = call.nodeNames();
    List<Integer> scores =
        Demand.of(call.pod(), cluster.types())
            .map(demand -> cluster.prioritize(demand, nodes))
            .orElseGet(() -> Collections.nCopies(nodes.size(), 0));
    return out -> {
      out.beginArray();
      for (int i = 0; i < nodes.size(); i++) {
        out.beginObject().name("Host").value(nodes.get(i));
        out.name("Score").value(scores.get(i)).endObject();
      }
      out.endArray();
    };
  }

  /** Keeps the nodes where the victims would leave a legal set. It never adds a victim. */
  Answer preempt(Call call) {
    Optional<Demand> demand = Demand.of(call.pod(), cluster.types());
    boolean ready = trouble.get().isEmpty();
    Map<String, JsonElement> proposals = new TreeMap<>();
    for (String form : List.of("nodenametovictims", "nodenametometavictims")) {
      if (call.members().get(form) instanceof JsonObject byNode) {
        proposals.putAll(byNode.asMap());
      }
    }
    return out -> {
      out.beginObject().name("NodeNameToMetaVictims").beginObject();
      for (Map.Entry<String, JsonElement> proposal : proposals.entrySet()) {
        Set<String> victims = victims(proposal.getValue());
        if (demand.isEmpty()
            || (ready && cluster.fitsWithout(demand.get(), proposal.getKey(), victims))) {
          out.name(proposal.getKey()).beginObject().name("Pods").beginArray();
          for (String uid : victims) {
            out.beginObject().name("UID").value(uid).endObject();
          }
          String violations = KubeJson.at(proposal.getValue(), "NumPDBViolations").toString();
          out.endArray().name("NumPDBViolations").jsonValue(violations).endObject();
        }
      }
      out.endObject().endObject();
    };
  }

  Answer bind(Call call) {
    List<String> names =
        Stream.of("podnamespace", "podname", "poduid", "node")
            .map(key -> KubeJson.text(call.members(), key))
            .toList();
    if (!names.stream().allMatch(NAME.asMatchPredicate())) {
      return error("A bind call needs a valid PodNamespace, PodName, PodUID and Node.");
    }
    Cluster.Reservation wish =
        new Cluster.Reservation(names.get(0), names.get(1), names.get(2), names.get(3));
    Runnable endTurn = () -> turn.end(wish.uid());
    Optional<String> failure = trouble.get().or(() -> binder.bind(wish, endTurn));
    endTurn.run();
    failure.ifPresentOrElse(
        reason -> LOG.info("Did not bind {}/{}. {}", wish.namespace(), wish.name(), reason),
        () -> LOG.info("Bound {}/{} to {}.", wish.namespace(), wish.name(), wish.node()));
    return error(failure.orElse(""));
  }

  /** The scheduler expects its own order back, which has the most important victim first. */
  private static Set<String> victims(JsonElement proposal) {
    Set<String> uids = new LinkedHashSet<>();
    for (JsonElement pod : KubeJson.items(proposal, "Pods")) {
      String uid = KubeJson.text(pod, "UID");
      uids.add(uid.isEmpty() ? KubeJson.text(pod, "metadata", "uid") : uid);
    }
    return uids;
  }

  private static Answer filtered(Call call, List<Verdict> verdicts) {
    List<String> names = call.nodeNames();
    return out -> {
      out.beginObject();
      if (call.nodes().isPresent()) {
        out.name("Nodes").beginObject().name("items").beginArray();
        for (int i = 0; i < names.size(); i++) {
          if (verdicts.get(i).fits()) {
            out.jsonValue(call.nodes().get().get(i));
          }
        }
        out.endArray().endObject();
      } else {
        out.name("NodeNames").beginArray();
        for (int i = 0; i < names.size(); i++) {
          if (verdicts.get(i).fits()) {
            out.value(names.get(i));
          }
        }
        out.endArray();
      }
      // These nodes have passed the scheduler's own filters, by which alone it looks for victims.
      out.name("FailedAndUnresolvableNodes").beginObject();
      Map<Verdict, String> quoted = new HashMap<>();
      for (int i = 0; i < names.size(); i++) {
        if (!verdicts.get(i).fits()) {
          out.name(names.get(i)).jsonValue(quoted.computeIfAbsent(verdicts.get(i), Verbs::quote));
        }
      }
      out.endObject().endObject();
    };
  }

  private static String quote(Verdict verdict) {
    return new JsonPrimitive(verdict.reason()).toString();
  }

  private static Answer error(String message) {
    return out -> out.beginObject().name("Error").value(message).endObject();
  }
}
