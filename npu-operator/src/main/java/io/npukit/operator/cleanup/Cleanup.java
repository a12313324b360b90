package io.npukit.operator.cleanup;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Operation;
import io.npukit.operator.cleanup.Survey.Item;
import io.npukit.operator.workloads.Calls;
import io.npukit.operator.workloads.Ownership;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes what the operator has deployed. It does each step itself, again and again until nothing
 * is left, so it is the same whether an operator runs, helps or is dead. Drivers stay.
 */
final class Cleanup {
  private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final int MOST_NAMED = 20;

  /**
   * An operator that has not yet seen the deletions may put something back after one clean pass.
   */
  private static final int CLEAN_PASSES = 2;

  private final KubeClient client;
  private final Survey survey;
  private final boolean force;
  private final Instant deadline;

  /** The cleanup cannot be finished. The message has the cause and the remedy. */
  static final class UnfinishedException extends Exception {
    UnfinishedException(String message) {
      super(message);
    }
  }

  Cleanup(KubeClient client, String namespace, boolean force, Duration timeout) {
    this.client = client;
    this.survey = new Survey(client, namespace);
    this.force = force;
    this.deadline = Instant.now().plus(timeout);
  }

  void run() throws UnfinishedException, InterruptedException {
    List<String> left = List.of();
    for (int clean = 0; clean < CLEAN_PASSES; ) {
      try {
        left = pass();
        clean = left.isEmpty() ? clean + 1 : 0;
      } catch (KubeException e) {
        if (!e.isRetryable() || isLate()) {
          throw new UnfinishedException(
              "The cleanup has stopped, and can be run again. " + e.getMessage());
        }
        LOG.warn("Trying again. {}", e.getMessage());
        Thread.sleep(PAUSE.toMillis());
        continue;
      }
      if (!left.isEmpty() && isLate()) {
        throw new UnfinishedException(
            "The time is up, and these are left: %s. See what holds them, and run the cleanup again."
                .formatted(some(left)));
      } else if (clean < CLEAN_PASSES) {
        Thread.sleep(PAUSE.toMillis());
      }
    }
    removeBelongings();
    LOG.info("The operator's workloads are gone. Drivers and their modules stay on the nodes.");
  }

  /** Removes all that it finds, and returns what it found. */
  private List<String> pass() throws KubeException, UnfinishedException {
    List<Item> busy =
        survey.npuNodes().stream()
            .filter(node -> KubeJson.at(node.object(), "status", "operation").isJsonObject())
            .toList();
    // Asked on each pass, since an install may have been ordered just as the pools went.
    refuseIfChanged(busy);
    refuseIfClaimed();
    List<String> left = new ArrayList<>();
    delete(survey.policies(), left);
    // On the record of an operation, this or a later operator would cordon the node again.
    delete(busy, left);
    delete(survey.deployed(), left);
    List<Item> nodes = survey.nodes();
    for (Item node : nodes) {
      unmark(node, left);
    }
    Set<String> living =
        nodes.stream()
            .filter(node -> NodeMarks.isReady(node.object()))
            .map(Item::name)
            .collect(Collectors.toSet());
    delete(survey.pods().stream().filter(pod -> isWorthWaitingFor(pod, living)).toList(), left);
    return left;
  }

  private void refuseIfChanged(List<Item> busy) throws UnfinishedException {
    List<String> changed =
        busy.stream()
            .filter(
                node ->
                    KubeJson.text(node.object(), "status", "operation", "reach")
                        .equals(Codec.word(Operation.Reach.CHANGED)))
            .map(Item::name)
            .toList();
    if (!force && !changed.isEmpty()) {
      throw new UnfinishedException(
          ("An install or a reboot has not been validated on: %s. Let it finish, or mend the node;"
                  + " `kubectl get npunodes` tells what it waits for. With -force, such a node is uncordoned as it is.")
              .formatted(some(changed)));
    }
  }

  private void refuseIfClaimed() throws KubeException, UnfinishedException {
    List<String> pods = force ? List.of() : survey.claimants();
    if (!pods.isEmpty()) {
      throw new UnfinishedException(
          "These pods hold NPUs through ResourceClaims, and could not end without the plugin: %s. Delete them first. With -force, they are left so."
              .formatted(some(pods)));
    }
  }

  /**
   * No kubelet ends a dead node's pod. With {@code -force}, nor is a running installer waited for.
   */
  private boolean isWorthWaitingFor(Item pod, Set<String> livingNodes) {
    return !Ownership.isEnding(pod.object())
        || (!force && livingNodes.contains(KubeJson.text(pod.object(), "spec", "nodeName")));
  }

  private void delete(List<Item> items, List<String> left) throws KubeException {
    for (Item item : items) {
      left.add(item.title());
      if (!Ownership.isEnding(item.object()) && !isLate()) {
        Calls.delete(client, item.path(), item.uid());
        LOG.info("Deleted {}.", item.title());
      }
    }
  }

  private void unmark(Item node, List<String> left) throws KubeException {
    Optional<JsonObject> patch = NodeMarks.removal(node.object());
    if (patch.isEmpty()) {
      return;
    }
    left.add("the marks on " + node.title());
    try {
      if (!isLate()) {
        client.mergePatch(node.path(), patch.get());
        LOG.info("Took the operator's marks off {}.", node.title());
      }
    } catch (KubeException e) {
      if (!e.hasStatus(404) && !e.hasStatus(409)) {
        throw e;
      }
    }
  }

  /** None of these stands in the way of a reinstall, so a failure is only told. */
  private void removeBelongings() {
    try {
      delete(survey.belongings(), new ArrayList<>());
    } catch (KubeException e) {
      LOG.warn("The operator's Secret or Lease may be left. {}", e.getMessage());
    }
  }

  private boolean isLate() {
    return Instant.now().isAfter(deadline);
  }

  private static String some(List<String> names) {
    return String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMED)))
        + (names.size() > MOST_NAMED ? " and %d more".formatted(names.size() - MOST_NAMED) : "");
  }
}
