package io.npukit.bridge.dra;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import com.google.gson.JsonObject;
import io.npukit.bridge.kubelet.CdiFile;
import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.bridge.kubelet.KubeletObserver;
import io.npukit.kube.KubeException;
import io.npukit.kubelet.AllocationException;
import io.npukit.kubelet.ClaimRef;
import io.npukit.kubelet.DraPlugin;
import io.npukit.kubelet.PreparedDevice;
import io.npukit.node.LiveNode;
import io.npukit.node.RefusalException;
import io.npukit.node.Tally;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.ClaimName;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prepares and unprepares claims for the kubelet. Thread-safe. */
final class ClaimDesk implements DraPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(ClaimDesk.class);

  /** The kubelet may call as soon as we register, a moment before there is a client. */
  private static final Duration API_PATIENCE = Duration.ofSeconds(10);

  private final LiveNode node;
  private final CdiFile cdiFile;
  private final Optional<KubeletObserver> kubelet;
  private final CompletableFuture<Connection> connection = new CompletableFuture<>();

  private record Connection(Api api, String pool) {}

  /** Takes the reader of the kubelet's records, unless another part of the plugin has that. */
  ClaimDesk(LiveNode node, CdiFile cdiFile, Optional<KubeletObserver> kubelet) {
    this.node = node;
    this.cdiFile = cdiFile;
    this.kubelet = kubelet;
  }

  void connect(Api api, String pool) {
    connection.complete(new Connection(api, pool));
  }

  @Override
  public List<PreparedDevice> prepare(ClaimRef ref) throws AllocationException {
    long began = System.nanoTime();
    Claim asked = asked(ref);
    try {
      node.claims().recordAsked(asked.name(), ref.uid());
      kubelet.ifPresent(KubeletObserver::look);
      if (!node.snapshot().surveyed()) {
        throw new RefusalException(
            "the chips have not been read. " + node.snapshot().driver().detail());
      }
      Claim claim = allocation(asked);
      node.claims().prepare(claim);
      Optional<String> problem = cdiFile.update();
      if (problem.isPresent()) {
        throw new RefusalException("containers could not get its devices. " + problem.get());
      }
      kubelet.ifPresent(KubeletObserver::lookSoon);
      node.tally().add(Tally.Event.GRANTED);
      LOG.info(
          "Prepared {} for the claim {}.",
          claim.tokens().stream().map(ClaimNames::device).toList(),
          claim.name());
      return claim.uses().stream().map(ClaimNames::answer).toList();
    } catch (RefusalException e) {
      String message = "Cannot prepare the claim " + asked.name() + ": " + e.getMessage();
      node.tally().add(Tally.Event.REFUSED);
      LOG.warn("{}", message);
      throw new AllocationException(message);
    } finally {
      node.tally().addLatency(Duration.ofNanos(System.nanoTime() - began));
    }
  }

  @Override
  public void unprepare(ClaimRef ref) throws AllocationException {
    Claim claim = asked(ref);
    try {
      node.claims().unprepare(claim);
      LOG.info("Unprepared the claim {}.", claim.name());
    } catch (IOException e) {
      throw new AllocationException(
          "Cannot record the end of the claim " + claim.name() + ". " + e.getMessage());
    }
  }

  /** The API server's word comes first, since a claim can be allocated anew. */
  private Claim allocation(Claim asked) throws RefusalException {
    Optional<Claim> recorded =
        node.claims().find(asked).filter(it -> it.isPrepared() && it.uid().isPresent());
    try {
      Connection with =
          connection.get(recorded.isPresent() ? 0 : API_PATIENCE.toSeconds(), TimeUnit.SECONDS);
      JsonObject object =
          with.api()
              .claim(asked.name())
              .orElseThrow(() -> new RefusalException("it no longer exists. Delete the pod."));
      return Allocations.read(asked, object, with.pool());
    } catch (KubeException e) {
      String remedy =
          e.hasStatus(HTTP_FORBIDDEN) ? " Grant the plugin the right to get resourceclaims." : "";
      return recorded.orElseThrow(
          () -> new RefusalException("it cannot be read. " + e.getMessage() + remedy));
    } catch (ExecutionException | TimeoutException e) {
      return recorded.orElseThrow(
          () -> new RefusalException("the plugin has no way to the API server; its log says why."));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RefusalException("the kubelet stopped waiting.");
    }
  }

  private static Claim asked(ClaimRef ref) {
    return Claim.asked(new ClaimName(ref.namespace(), ref.name()), ref.uid());
  }
}
