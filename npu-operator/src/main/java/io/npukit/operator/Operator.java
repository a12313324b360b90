package io.npukit.operator;

import io.npukit.command.http.ProbeAnswer;
import io.npukit.command.http.Route;
import io.npukit.command.http.WebServer;
import io.npukit.kube.KubeClient;
import io.npukit.operator.api.Installation;
import io.npukit.operator.control.ClusterWatch;
import io.npukit.operator.control.Controllers;
import io.npukit.operator.control.Election;
import io.npukit.operator.webhook.Webhook;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One operator process. Each serves the webhook and the probes, and the leader does the rest. */
final class Operator {
  private static final Logger log = LoggerFactory.getLogger(Operator.class);

  private final KubeClient client;
  private final Installation installation;
  private final OperatorSettings settings;
  private final Optional<Election> election;
  private volatile Optional<Controllers> controllers = Optional.empty();
  private volatile boolean stopping;

  Operator(KubeClient client, Installation installation, OperatorSettings settings, String host) {
    this.client = client;
    this.installation = installation;
    this.settings = settings;
    election =
        settings.leaderElect()
            ? Optional.of(new Election(client, installation.namespace(), host))
            : Optional.empty();
  }

  /**
   * Returns once the controllers run on their own threads.
   *
   * @param deposed must end the process
   */
  void start(Runnable deposed) throws IOException, InterruptedException {
    ClusterWatch cluster = new ClusterWatch(client);
    Optional<Webhook> webhook = Optional.empty();
    if (settings.webhook().isPresent()) {
      Runnable changed = () -> controllers.ifPresent(Controllers::summarizeSoon);
      webhook =
          Optional.of(
              Webhook.start(
                  client, installation, settings.webhook().get(), cluster::valid, changed));
    }
    if (settings.healthAddress().isPresent()) {
      serveProbes(cluster);
    }
    if (election.isPresent()) {
      log.info("Waiting to be the leader.");
      election.get().await(() -> depose(deposed));
    }
    Controllers started = new Controllers(client, installation, webhook);
    controllers = Optional.of(started);
    started.start(() -> !stopping && election.map(Election::isLeading).orElse(true));
  }

  /** The Lease is handed on only after the last write. */
  void stop() {
    stopping = true;
    controllers.ifPresent(Controllers::close);
    election.ifPresent(Election::close);
  }

  private void depose(Runnable deposed) {
    if (!stopping) {
      deposed.run();
    }
  }

  /** One that waits for the Lease is ready too, or a rolling update would never end. */
  private void serveProbes(ClusterWatch cluster) throws IOException {
    Route alive = Route.probe(() -> ProbeAnswer.passed("Running."));
    Route ready =
        Route.probe(
            () ->
                cluster.isSynced()
                    ? ProbeAnswer.passed(controllers.isPresent() ? "Leading." : "Standing by.")
                    : ProbeAnswer.failed("The NPUClusters have not been listed. See the log."));
    WebServer server =
        WebServer.start(
            settings.healthAddress().orElseThrow(),
            "-healthAddress",
            WebServer.USUAL_THREADS,
            Map.of("/healthz", alive, "/readyz", ready));
    log.info("Serving the probes on port {}.", server.port());
  }
}
