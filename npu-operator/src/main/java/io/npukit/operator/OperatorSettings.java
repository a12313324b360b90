package io.npukit.operator;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.ListenAddress;
import io.npukit.command.flags.Version;
import io.npukit.operator.webhook.Webhook;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The operator's command line.
 *
 * @param namespace empty for that of the pod
 */
record OperatorSettings(
    Optional<Path> kubeConfig,
    String namespace,
    String image,
    String deployment,
    boolean leaderElect,
    Optional<InetSocketAddress> healthAddress,
    Optional<Webhook.Settings> webhook) {
  private static final String NAME = "[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?";

  private static final Flag KUBE_CONFIG =
      Flag.string("kubeConfig", "FILE", "", "The credentials, if not the pod's ServiceAccount");
  private static final Flag NAMESPACE =
      Flag.string(
          "namespace", "NS", "", "Where the workloads and the Lease go, if not beside the pod");
  private static final Flag IMAGE =
      Flag.string(
          "image", "IMAGE", "npukit:" + Version.number(), "npukit's image, for the workloads");
  private static final Flag DEPLOYMENT =
      Flag.string("deployment", "NAME", "", "The operator's own Deployment, which owns discovery");
  private static final Flag LEADER_ELECT =
      Flag.bool("leaderElect", true, "Hold a Lease. Without it, never run two operators at once");
  private static final Flag HEALTH_ADDRESS =
      Flag.string("healthAddress", "HOST:PORT", "", "Serve /healthz and /readyz there");
  private static final Flag WEBHOOK_ADDRESS =
      Flag.string("webhookAddress", "HOST:PORT", "", "Serve the webhook there");
  private static final Flag WEBHOOK_SERVICE =
      Flag.string("webhookService", "NAME", "", "The Service whose port 443 leads to the webhook");
  private static final Flag WEBHOOK_URL =
      Flag.string(
          "webhookUrl", "URL", "", "Where the API server reaches the webhook, if by no Service");
  private static final Flag WEBHOOK_CERT_DIR =
      Flag.string(
          "webhookCertDir", "DIR", "", "Has tls.crt and tls.key, if another registers the webhook");

  static final List<Flag> FLAGS =
      List.of(
          KUBE_CONFIG,
          NAMESPACE,
          IMAGE,
          DEPLOYMENT,
          LEADER_ELECT,
          HEALTH_ADDRESS,
          WEBHOOK_ADDRESS,
          WEBHOOK_SERVICE,
          WEBHOOK_URL,
          WEBHOOK_CERT_DIR);

  /** What is wrong is left in the values' problems. */
  static OperatorSettings read(FlagValues values) {
    if (!values.text(IMAGE).matches("[A-Za-z0-9][\\w.:/@-]{0,511}")) {
      values.reject(IMAGE, "is no image reference. Write it as in a pod, such as npukit:1.0.0.");
    }
    return new OperatorSettings(
        values.givenPath(KUBE_CONFIG),
        name(values, NAMESPACE),
        values.text(IMAGE),
        name(values, DEPLOYMENT),
        values.bool(LEADER_ELECT),
        ListenAddress.read(values, HEALTH_ADDRESS),
        webhook(values));
  }

  private static Optional<Webhook.Settings> webhook(FlagValues values) {
    if (values.text(WEBHOOK_ADDRESS).isEmpty()) {
      List.of(WEBHOOK_SERVICE, WEBHOOK_URL, WEBHOOK_CERT_DIR).stream()
          .filter(values::isGiven)
          .forEach(
              flag -> values.reject(flag, "needs -webhookAddress. Add it, or remove the flag."));
    }
    Optional<URI> url = Optional.empty();
    try {
      url = Optional.of(values.text(WEBHOOK_URL)).filter(text -> !text.isEmpty()).map(URI::create);
    } catch (IllegalArgumentException e) {
      values.reject(WEBHOOK_URL, "is no URL. Write https://HOST:PORT.");
    }
    Optional<InetSocketAddress> address = ListenAddress.read(values, WEBHOOK_ADDRESS);
    try {
      return address.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Webhook.Settings(
                  address.get(),
                  name(values, WEBHOOK_SERVICE),
                  url,
                  values.givenPath(WEBHOOK_CERT_DIR)));
    } catch (IllegalArgumentException e) {
      values.reject(WEBHOOK_ADDRESS, "cannot be served. " + e.getMessage());
      return Optional.empty();
    }
  }

  private static String name(FlagValues values, Flag flag) {
    String name = values.text(flag);
    if (!name.isEmpty() && !name.matches(NAME)) {
      values.reject(flag, "is no name in Kubernetes. Use lower-case letters, digits and dashes.");
    }
    return name;
  }
}
