package io.npukit.cli.doctor;

import io.npukit.bridge.volcano.Reporter;
import io.npukit.cli.doctor.Finding.Level;
import io.npukit.command.flags.UserText;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.plugin.flags.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks {@code NODE_NAME} and the credentials, and asks the API server what they allow. */
final class ApiCheck {
  private static final String AS_THE_PLUGIN =
      " If the plugin's pod has that, run the doctor there.";

  private ApiCheck() {}

  static void run(Patient patient, Findings out) {
    String node = patient.variable("NODE_NAME").strip();
    boolean named = nodeName(patient, node, out);
    Map<String, String> environment = new HashMap<>(patient.environment());
    if (node.isEmpty() && !patient.needsApi()) {
      // As the plugin does: a shell's KUBECONFIG, or a pod's token, was then not meant for it.
      environment.keySet().removeAll(Set.of("KUBECONFIG", "KUBERNETES_SERVICE_HOST"));
    }
    Optional<Credentials> found = credentials(patient, environment, !node.isEmpty(), out);
    if (found.isEmpty()) {
      return;
    }
    Level weight = Level.problemIf(patient.needsApi());
    Credentials credentials = found.get();
    out.note("Credentials come from " + credentials.describe() + ".");
    Optional<String> expired = credentials.expiredAt(patient.now());
    if (expired.isPresent()) {
      out.explained(weight, expired.get(), "");
      return;
    }
    credentials.expiringAt(patient.now()).ifPresent(soon -> out.explained(Level.WARNING, soon, ""));
    if (!named) {
      out.add(
          patient.needsApi() ? Level.NOTE : Level.WARNING,
          "Without NODE_NAME they are not used, and their rights are not checked.",
          patient.needsApi() ? "" : "Set NODE_NAME to have labels and Events.");
      return;
    }
    try (KubeClient client = KubeClient.connect(credentials)) {
      Set<Right> granted = new HashSet<>();
      List<Rights.Need> needs =
          new ArrayList<>(
              Rights.of(patient.settings().observeOnly(), node, credentials.podNamespace()));
      if (patient.settings().dra()) {
        needs.addAll(Rights.ofDra());
        if (!exists(client, KubeClient.path("apis", Rights.DRA_GROUP, "v1"))) {
          out.problem(
              "-dra=true needs the API resource.k8s.io/v1, which this cluster lacks.",
              "Upgrade it to Kubernetes 1.34 or later, or remove the flag.");
        }
      }
      for (Right right : needs.stream().flatMap(Rights.Need::rights).distinct().toList()) {
        if (right.isGranted(client)) {
          granted.add(right);
        }
      }
      Rights.judge(needs, granted, weight, out);
      if (granted.contains(Rights.readNode(node))
          && !exists(client, KubeClient.path("api", "v1", "nodes", node))) {
        out.add(
            weight,
            "The cluster has no Node named " + node + ".",
            "Set NODE_NAME as `kubectl get nodes` shows it.");
      }
    } catch (KubeException e) {
      out.add(
          weight,
          "Cannot ask the API server for the rights. " + e.getMessage(),
          "Check that this node reaches the server, and that the credentials are this cluster's.");
    }
  }

  private static boolean nodeName(Patient patient, String node, Findings out) {
    if (node.isEmpty() && patient.needsApi()) {
      out.problem(
          "NODE_NAME is not set, and " + patient.mode() + " mode does not start without it.",
          "Set it to the Node's name, in a pod from spec.nodeName." + AS_THE_PLUGIN);
    } else if (node.isEmpty()) {
      out.note("NODE_NAME is not set, so the plugin does without the API server.");
    } else {
      try {
        Reporter.checkNodeName(node);
        return true;
      } catch (IllegalArgumentException e) {
        out.explained(Level.PROBLEM, "NODE_NAME is wrong: " + e.getMessage(), "");
      }
    }
    return false;
  }

  private static Optional<Credentials> credentials(
      Patient patient, Map<String, String> environment, boolean wanted, Findings out) {
    Settings settings = patient.settings();
    if (UserText.looksLikeContent(environment.getOrDefault("KUBECONFIG", ""))) {
      out.problem("KUBECONFIG holds what looks like a file's content.", "Give the file's name.");
      return Optional.empty();
    }
    try {
      Optional<Credentials> found =
          Credentials.inspect(settings.hostRoot(), settings.kubeConfig(), environment);
      if (found.isEmpty() && (wanted || patient.needsApi())) {
        out.add(
            Level.problemIf(patient.needsApi()),
            "There are no credentials for the API server.",
            "Import a KubeConfig with cert-importer, name one with -kubeConfig, or give the pod a ServiceAccount."
                + AS_THE_PLUGIN);
      }
      return found;
    } catch (CredentialException e) {
      if (settings.kubeConfig().isEmpty() && KubeConfigStore.hasImport(settings.hostRoot())) {
        out.note("The rights are not checked, since the imported KubeConfig cannot be used.");
      } else {
        out.explained(Level.PROBLEM, e.getMessage(), "Correct the credentials.");
      }
      return Optional.empty();
    }
  }

  private static boolean exists(KubeClient client, String path) throws KubeException {
    try {
      client.get(path);
      return true;
    } catch (KubeException e) {
      if (!e.hasStatus(404)) {
        throw e;
      }
      return false;
    }
  }
}
