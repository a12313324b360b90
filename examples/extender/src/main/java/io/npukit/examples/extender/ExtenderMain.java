package io.npukit.examples.extender;

import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the extender until it is killed. Exits with 1 if it cannot start, and 2 for bad flags. */
public final class ExtenderMain {
  private static final Logger LOG = LoggerFactory.getLogger(ExtenderMain.class);
  private static final Duration LONGEST_TURN = Duration.ofMillis(250);
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private ExtenderMain() {}

  public static void main(String[] arguments) throws InterruptedException {
    if (Stream.of(arguments).anyMatch(word -> word.matches("--?h(elp)?"))) {
      System.out.print(Settings.USAGE);
      return;
    }
    Settings settings;
    try {
      settings = Settings.parse(List.of(arguments));
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
      return;
    }
    try {
      run(settings);
    } catch (IOException | CredentialException e) {
      LOG.error("{}", e.getMessage());
    } catch (RuntimeException e) {
      LOG.error("The extender has failed. This is a bug.", e);
    }
    System.exit(1);
  }

  private static void run(Settings settings)
      throws IOException, CredentialException, InterruptedException {
    // The JDK's server takes its settings in no other way.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "30");
    System.setProperty("sun.net.httpserver.maxRspTime", "60");
    System.setProperty("sun.net.httpserver.maxReqHeaderSize", "65536");
    System.setProperty("jdk.httpserver.maxConnections", "1024");
    // Longer than the scheduler keeps an idle connection, since it does not repeat a failed call.
    System.setProperty("sun.net.httpserver.idleInterval", "120");

    Credentials credentials =
        Credentials.ofAdmin(settings.kubeConfig(), System.getenv())
            .orElseThrow(
                () ->
                    new IOException(
                        "Found no credentials. Pass -kubeConfig, or run with a ServiceAccount."));
    LOG.info("Credentials: {}", credentials.describe());
    KubeClient client = KubeClient.connect(credentials);
    Cluster cluster = new Cluster(settings.placement(), settings.types(), System::nanoTime);
    Feeds feeds = new Feeds(client, cluster);
    Binder binder = new Binder(cluster, PodApi.of(client), settings.schedulerName());
    Verbs verbs = new Verbs(cluster, binder, new Turn(LONGEST_TURN), feeds::trouble);
    LOG.info("Serving the scheduler on port {}", Server.ofVerbs(settings.port(), verbs).port());
    if (settings.probeAddress().isPresent()) {
      Server probes = Server.ofProbes(settings.probeAddress().get(), feeds::trouble);
      LOG.info("Serving the probes on port {}", probes.port());
    }
    for (boolean wasReady = false; ; Thread.sleep(PERIOD.toMillis())) {
      Optional<String> trouble = feeds.trouble();
      if (wasReady != trouble.isEmpty()) {
        wasReady = trouble.isEmpty();
        LOG.info("{}", trouble.orElse("Ready."));
      }
      cluster.tick();
      binder.reviewOverdue();
    }
  }
}
