package io.npukit.bridge.volcano;

import io.npukit.kube.KubeEvent;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Who publishes.
 *
 * @param nodeName the Node's name
 * @param pod the plugin's own pod, if it runs in one
 */
public record Reporter(String nodeName, Optional<KubeEvent.ObjectRef> pod) {
  private static final String LABEL = "[a-z0-9]([a-z0-9-]*[a-z0-9])?";
  private static final Pattern SUBDOMAIN = Pattern.compile(LABEL + "(\\." + LABEL + ")*");
  private static final int LONGEST_NODE_NAME = 230;

  /** Checks the name. */
  public Reporter {
    checkNodeName(nodeName);
  }

  /**
   * Checks a name ahead of its use.
   *
   * @throws IllegalArgumentException if no Node can have it
   */
  public static void checkNodeName(String nodeName) {
    if (nodeName.length() > LONGEST_NODE_NAME || !SUBDOMAIN.matcher(nodeName).matches()) {
      throw new IllegalArgumentException(
          "\""
              + nodeName.substring(0, Math.min(nodeName.length(), LONGEST_NODE_NAME))
              + "\" is no Node's name. Give it as `kubectl get nodes` shows it: in lower case, and"
              + " of at most 230 characters.");
    }
  }

  /** Events are about the plugin's pod, as the vendor's are; a host service has only its Node. */
  KubeEvent.ObjectRef subject() {
    return pod.orElseGet(() -> new KubeEvent.ObjectRef("Node", Optional.empty(), nodeName));
  }
}
