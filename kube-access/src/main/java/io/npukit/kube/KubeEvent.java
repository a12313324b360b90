package io.npukit.kube;

import java.time.Instant;
import java.util.Optional;

/**
 * Something to tell the cluster's admin. Text that is too long or empty is made valid on writing.
 *
 * @param namespace where to write an Event about an object without a namespace, such as a Node. The
 *     API server takes those only in {@code default} and {@code kube-system}, so any other becomes
 *     {@code default}. An Event about an object with a namespace goes there.
 * @param warning whether the type is {@code Warning} or {@code Normal}
 * @param reason why, in one UpperCamelCase word
 * @param action what was done about it, in one UpperCamelCase word
 */
public record KubeEvent(
    String namespace,
    ObjectRef about,
    boolean warning,
    String reason,
    String action,
    String message,
    Instant time) {
  /**
   * An object of the core API group, such as a Node or a Pod.
   *
   * @param uid the object's {@code metadata.uid}, without which {@code kubectl describe pod} does
   *     not show the Event. A Node needs none.
   */
  public record ObjectRef(
      String kind, Optional<String> namespace, String name, Optional<String> uid) {
    /**
     * Checks the namespace.
     *
     * @throws IllegalArgumentException if no namespace can have that name
     */
    public ObjectRef {
      if (namespace.isPresent() && !Names.isNamespace(namespace.get())) {
        throw new IllegalArgumentException(
            "\"%s\" cannot be a namespace".formatted(Names.printable(namespace.get())));
      }
    }

    /** An object whose UID is not known. */
    public ObjectRef(String kind, Optional<String> namespace, String name) {
      this(kind, namespace, name, Optional.empty());
    }
  }
}
