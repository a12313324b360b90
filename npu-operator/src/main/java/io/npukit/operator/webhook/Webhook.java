package io.npukit.operator.webhook;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.workloads.Outcome;
import io.npukit.operator.workloads.RuntimeClassWatch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Gives new pods that ask for an NPU the RuntimeClass. Every replica serves it, and the leader also
 * calls {@link #reconcile}, from one thread.
 */
public final class Webhook implements AutoCloseable {
  /** The name of the Secret, and of the MutatingWebhookConfiguration. */
  public static final String NAME = "npukit-webhook";

  static final String COMPONENT = "webhook";

  private final Clock clock = Clock.systemUTC();
  private final RuntimeClassWatch runtimeClass;
  private final Optional<Registration> registration;
  private final ServingKeys keys;
  private final ReviewServer server;

  /**
   * Where the webhook listens, and how the API server reaches it.
   *
   * @param address may be unresolved
   * @param service the Service in the operator's namespace whose port 443 leads here
   * @param url in place of the Service, as {@code https://HOST:PORT}. The path is always {@code
   *     /mutate}.
   * @param certDir a folder with {@code tls.crt} and {@code tls.key}. Whoever fills it also
   *     registers the webhook.
   */
  public record Settings(
      InetSocketAddress address, String service, Optional<URI> url, Optional<Path> certDir) {
    /** Refuses settings by which nothing could call. */
    public Settings {
      if (url.isPresent()
          && (!"https".equals(url.get().getScheme())
              || url.get().getHost() == null
              || url.get().getUserInfo() != null)) {
        throw new IllegalArgumentException("-webhookUrl must have the form https://HOST:PORT.");
      } else if (url.isEmpty() && certDir.isEmpty() && service.isEmpty()) {
        throw new IllegalArgumentException(
            "-webhookAddress needs -webhookService, -webhookUrl or -webhookCertDir. Give one.");
      }
    }
  }

  private Webhook(
      KubeClient client,
      Installation installation,
      Settings settings,
      Supplier<Optional<NpuCluster>> cluster,
      Runnable changed)
      throws IOException {
    RuntimeClassWatch classes = new RuntimeClassWatch(client, () -> {});
    runtimeClass = classes;
    if (settings.certDir().isPresent()) {
      registration = Optional.empty();
      keys = new ServingKeys(ServingKeys.folder(settings.certDir().get()));
    } else {
      registration =
          Optional.of(new Registration(client, installation.namespace(), settings, clock, changed));
      keys = new ServingKeys(registration.get()::texts);
    }
    Duration patience = Duration.ofSeconds(2L * WebhookManifests.TIMEOUT_SECONDS);
    try {
      server =
          new ReviewServer(
              settings.address(), keys, patience, body -> answer(body, cluster.get(), classes));
    } catch (IOException e) {
      classes.close();
      registration.ifPresent(Registration::close);
      throw e;
    }
  }

  /**
   * Starts listening.
   *
   * @param cluster gives the valid NPUCluster, on the server's threads
   * @param changed asks for {@link #reconcile}, on other threads
   * @throws IOException if the address cannot be had
   */
  public static Webhook start(
      KubeClient client,
      Installation installation,
      Settings settings,
      Supplier<Optional<NpuCluster>> cluster,
      Runnable changed)
      throws IOException {
    return new Webhook(client, installation, settings, cluster, changed);
  }

  /** Renews the certificate when it is due, and registers or removes the webhook. */
  public Component reconcile(Optional<NpuCluster> cluster) throws KubeException {
    if (cluster.isPresent() && isActive(cluster.get())) {
      Outcome outcome =
          registration.isPresent()
              ? registration.get().keep(cluster.get())
              : keys.problem(clock.instant())
                  .<Outcome>map(problem -> new Outcome.Held(Component.State.FAILED, problem))
                  .orElseGet(Outcome.Done::new);
      return outcome.as(COMPONENT, Component.State.READY);
    }
    return registration
        .map(Registration::remove)
        .orElseGet(Outcome.Done::new)
        .as(COMPONENT, Component.State.DISABLED);
  }

  /** A pod that names a class which does not exist is refused. */
  private static JsonObject answer(
      byte[] body, Optional<NpuCluster> cluster, RuntimeClassWatch runtimeClass)
      throws IOException {
    return Review.read(body, cluster.map(it -> it.spec().extraResources()).orElse(List.of()))
        .answer(cluster.filter(Webhook::isActive).isPresent() && runtimeClass.exists());
  }

  /** A valid cluster has the webhook only with the integration RuntimeClass. */
  private static boolean isActive(NpuCluster cluster) {
    return cluster.spec().webhook().enabled() && cluster.metadata().deletionTimestamp().isEmpty();
  }

  /** Stops listening. The registration stays, for the next replica. */
  @Override
  public void close() {
    server.close();
    runtimeClass.close();
    registration.ifPresent(Registration::close);
  }
}
