package io.npukit.operator.control;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.operator.decide.ClaimFacts;
import io.npukit.operator.decide.PodClaims;
import io.npukit.operator.decide.PodFacts;
import io.npukit.operator.workloads.Calls;
import io.npukit.operator.workloads.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out which pods hold NPUs through ResourceClaims. A claim that is reserved for a pod cannot
 * change under it, so it is read once and needs no watch. Thread-safe, for different nodes.
 */
public final class ClaimLookup {
  private static final Logger log = LoggerFactory.getLogger(ClaimLookup.class);

  /** Reads an object by its path; empty if there is none. */
  interface Reader {
    Optional<JsonObject> find(String path) throws KubeException;
  }

  /**
   * What a pod's claims were seen to give it.
   *
   * @param lasting whether that holds for as long as the pod exists
   */
  private record Finding(PodClaims.Use use, boolean lasting) {}

  private final Reader reader;

  /** By node, and by the pod's UID. */
  private final Map<String, Map<String, Finding>> findings = new ConcurrentHashMap<>();

  /** Makes no request yet. */
  public ClaimLookup(KubeClient client) {
    this(path -> Calls.find(client, path));
  }

  ClaimLookup(Reader reader) {
    this.reader = reader;
  }

  /** Returns all of a node's pods with what their claims give them, and reads those in doubt. */
  public List<PodFacts> ask(String node, List<PodFacts> pods) throws KubeException {
    Map<String, Finding> before = findings.getOrDefault(node, Map.of());
    Map<String, Finding> now = new HashMap<>();
    for (PodFacts pod : pods) {
      Finding known = before.get(pod.uid());
      if (known != null && known.lasting()) {
        now.put(pod.uid(), known);
      } else if (!pod.claims().names().isEmpty() && pod.mayHoldDevices()) {
        now.put(pod.uid(), read(pod));
      }
    }
    findings.compute(node, (name, old) -> now.isEmpty() ? null : now);
    return recall(node, pods);
  }

  /** Makes no request, so a pod that was never asked about stays in doubt. */
  List<PodFacts> recall(String node, List<PodFacts> pods) {
    Map<String, Finding> known = findings.getOrDefault(node, Map.of());
    return pods.stream()
        .map(
            pod ->
                Optional.ofNullable(known.get(pod.uid()))
                    .map(finding -> pod.using(finding.use()))
                    .orElse(pod))
        .toList();
  }

  void forget(String node) {
    findings.remove(node);
  }

  private Finding read(PodFacts pod) throws KubeException {
    Map<String, ClaimFacts> allocated = new HashMap<>();
    try {
      for (String name : pod.claims().names()) {
        if (!name.isEmpty()) {
          reader
              .find(Resource.CLAIMS.path(pod.namespace(), name))
              .flatMap(ClaimFacts::of)
              .ifPresent(claim -> allocated.put(name, claim));
        }
      }
    } catch (KubeException e) {
      if (!e.hasStatus(403)) {
        throw e;
      }
      log.warn("Cannot tell whether {} holds NPUs. {}", pod.id(), e.getMessage());
    }
    PodClaims.Use use = pod.claims().judge(allocated);
    if (use == PodClaims.Use.UNKNOWN) {
      // An earlier version of the API serves other drivers, but never ours.
      return new Finding(reader.find(Resource.DRA).isEmpty() ? PodClaims.Use.NO_NPUS : use, false);
    }
    return new Finding(
        use, allocated.values().stream().allMatch(claim -> claim.users().contains(pod.uid())));
  }
}
