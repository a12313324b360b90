package io.npukit.operator.agent;

import com.google.gson.JsonObject;
import io.npukit.kube.Backoff;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.NpuNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows an NPUNode, and patches what differs in its {@code status.host}. */
final class WatchedNode implements NodeObject, Watch.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(WatchedNode.class);

  private final KubeClient client;
  private final String name;
  private final Runnable whenChanged;
  private final Backoff backoff = Backoff.between(Duration.ofSeconds(1), Duration.ofSeconds(30));
  private volatile Optional<Sight> watched = Optional.empty();

  /** The server's last answer to a request. The watch may be behind it, or ahead. */
  private Optional<JsonObject> answered = Optional.empty();

  private boolean patchInDoubt;
  private long retryNanos = System.nanoTime();

  private record Sight(NpuNode node, JsonObject host) {}

  WatchedNode(KubeClient client, String name, Runnable whenChanged) {
    this.client = client;
    this.name = name;
    this.whenChanged = whenChanged;
  }

  /** Watches until the client is closed. */
  void start() {
    client.followOne(Kind.NODE.path(), name, Duration.ofSeconds(30), this);
  }

  @Override
  public Optional<NpuNode> seen() {
    return watched.map(Sight::node);
  }

  @Override
  public NpuNode read() throws IOException {
    try {
      return Codec.read(client.get(Kind.NODE.path(name)), NpuNode.class);
    } catch (IllegalArgumentException e) {
      throw new IOException("Cannot read the NPUNode: " + e.getMessage(), e);
    }
  }

  @Override
  public void report(HostReport report) throws IOException {
    Optional<Sight> sight = watched;
    if (sight.isEmpty()) {
      return;
    }
    JsonObject stored = sight.get().host();
    boolean certain = !patchInDoubt && answered.orElse(stored).equals(stored);
    JsonObject wanted = Codec.write(report);
    if (certain && says(stored, wanted)) {
      return;
    } else if (System.nanoTime() - retryNanos < 0) {
      throw new IOException("The API server has failed, and is given a pause.");
    }
    try {
      if (!certain) {
        stored = hostOf(client.get(Kind.NODE.path(name)));
      }
      if (!says(stored, wanted)) {
        patchInDoubt = true;
        JsonObject patch =
            Json.object("status", Json.object("host", Json.mergePatch(stored, wanted)));
        stored = hostOf(client.mergePatch(Kind.NODE.statusPath(name), patch));
      }
      patchInDoubt = false;
      answered = Optional.of(stored);
      if (says(stored, wanted)) {
        backoff.reset();
      } else {
        // Such as an older CRD, which drops a field. Without a pause this would never rest.
        retryNanos = System.nanoTime() + backoff.next().toNanos();
      }
    } catch (KubeException e) {
      retryNanos = System.nanoTime() + backoff.next(e).toNanos();
      throw e;
    }
  }

  @Override
  public void listed(List<JsonObject> objects) {
    see(objects.stream().findFirst());
  }

  @Override
  public void changed(JsonObject object) {
    see(Optional.of(object));
  }

  @Override
  public void deleted(JsonObject object) {
    see(Optional.empty());
  }

  private void see(Optional<JsonObject> object) {
    try {
      watched = object.map(json -> new Sight(Codec.read(json, NpuNode.class), hostOf(json)));
    } catch (IllegalArgumentException e) {
      LOG.error(
          "Cannot read the NPUNode: {} Run the operator's own version of the agent.",
          e.getMessage());
      watched = Optional.empty();
    }
    whenChanged.run();
  }

  /** The server may add defaults, which are no difference. */
  private static boolean says(JsonObject stored, JsonObject wanted) {
    try {
      return Codec.write(Codec.read(stored, HostReport.class)).equals(wanted);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static JsonObject hostOf(JsonObject node) {
    return KubeJson.child(node, "status", "host");
  }
}
